// A node is one of those sought, or it is not. The reviewer says yes or no, down the ranking.

const [YES] = data.names, NO = `not ${YES}`;
const isYes = label => label === YES || label === "yes";

Object.assign(task, {
  show: label => isYes(label) ? coloured("yes", groups[0].colour) : coloured("no", groups[1].colour),
  showOther: answer => answer,
  brief: node => coloured(`rank ${number(data.ranks[node.row])}`, node.groups[0]?.colour),
  verdict: node => [`Rank ${number(data.ranks[node.row])} in the search for “${YES}”.`, data.chances && ` The chance that it is one: ${percent(data.chances[node.row])}.`],

  choices: node => [[YES, "Y", "Yes, this is"], [NO, "N", "No, this is not"]].map(([label, letter, words]) => {
    const pressed = decisions.has(node.id) && isYes(decisions.get(node.id)) === isYes(label);
    return choice({ keys: [letter], onclick: () => decide(node, label), pressed }, `${words} “`, element("bdi", {}, YES), "”");
  }),
});
