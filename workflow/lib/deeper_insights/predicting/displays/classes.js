// A node has one class. A button chooses it, and opens the next node.

const ALL_OFFERED = 4; // so few classes are offered even where they are unlikely
const confidenceOf = node => percent(sharesOf(node).get(node.label) ?? 0);

Object.assign(task, {
  title: nameTitle,
  show: nameTag,
  brief: node => [nameTag(node.label), aside(` (${confidenceOf(node)})`)],
  verdict: node => ["Predicted as ", nameTag(node.label), `, with ${confidenceOf(node)} confidence.`],

  choices(node) {
    const shares = sharesOf(node), kept = currentLabel(node);
    const names = new Set([node.label, ...shares.keys(), ...groups.length <= ALL_OFFERED ? groupByName.keys() : [], kept]);
    names.delete(null);
    return [...names].map((name, i) => {
      const keys = [...choiceKeys(i), ...name === kept ? ["Enter"] : []];
      return choice({ keys, onclick: () => decide(node, name), pressed: decisions.get(node.id) === name, share: shares.get(name) },
        nameTag(name), name === kept && aside(` ${keepHint(node)}`));
    });
  },

  typing: node => typedChoice({ placeholder: "Another or a new class" }, typed => offerNames(typed, name => decide(node, name))),
});
