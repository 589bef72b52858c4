// A node has any number of tags. A button turns one on or off, and Enter opens the next node.

const SEPARATOR = ";"; // alone, it stands for none of the tags

function toggleTag(node, name) {
  const tags = new Set(task.split(currentLabel(node) ?? ""));
  if (!tags.delete(name)) tags.add(name);
  amend(node, task.join([...tags]));
}

const addTag = (node, name) => amend(node, task.join([...task.split(currentLabel(node) ?? ""), name]));

Object.assign(task, {
  title: nameTitle,
  split: label => label.split(SEPARATOR).map(name => name.trim()).filter(Boolean),
  join: names => [...new Set(names)].sort().join(SEPARATOR) || SEPARATOR,
  show: label => task.split(label).length ? joined(task.split(label).map(nameTag)) : "no tags",
  brief: node => task.show(node.label),
  verdict: node => ["Predicted: ", task.show(node.label), "."],

  choices(node) {
    const shares = sharesOf(node), chosen = task.split(currentLabel(node) ?? "");
    const names = new Set([...shares.keys(), ...task.split(node.label ?? ""), ...chosen]);
    const toggles = [...names].map((name, i) =>
      choice({ keys: choiceKeys(i), onclick: () => toggleTag(node, name), pressed: chosen.includes(name), share: shares.get(name) }, nameTag(name)));
    return [element("div", { className: "toggles" }, toggles), keepButton(node)];
  },

  typing: node => typedChoice({ placeholder: "Add another or a new tag" }, typed =>
    typed.includes(SEPARATOR) ? note("Add one tag at a time.") : offerNames(typed, name => addTag(node, name))),
});
