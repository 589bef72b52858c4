// A node is one of those sought, or it is not. The reviewer says yes or no, down the ranking.

const [YES, NO] = data.yesAndNo;

Object.assign(task, {
  show: label => label === YES ? coloured("yes", groups[0].colour) : coloured("no", groups[1].colour),
  showOther: answer => [YES, NO].includes(answer) ? task.show(answer) : Number(answer) ? `rank ${number(Number(answer))}` : answer,
  brief: node => coloured(`rank ${number(data.ranks[node.row])}`, node.groups[0]?.colour),
  verdict: node => [`Rank ${number(data.ranks[node.row])} in the search for “${YES}”.`, data.chances && ` The chance that it is one: ${percent(data.chances[node.row])}.`],

  choices: node => [[YES, "Y", "Yes, this is"], [NO, "N", "No, this is not"]].map(([label, letter, words]) =>
    choice({ keys: [letter], onclick: () => decide(node, label), pressed: decisions.get(node.id) === label },
      `${words} “`, element("bdi", {}, YES), "”")),
});
