// All that is known about one node. For a labelled node, nothing shown rests on its own label.

const ALIKE = 3;

function verdict(node) {
  if ("likelier" in node) {
    return element("p", { className: "warning" }, "This label may be wrong. It says ", task.show(node.label),
      ", but the other labels point to ", task.showOther(node.likelier), ".");
  }
  if (node.given) return paragraph("Labelled as ", task.show(node.label), ".", data.likely && aside(" Any percentages are what the other labels suggest."));
  if (!node.answered) {
    const columns = data.ignoresFeatures ? "this method does not read a node's own data" : "it has no data of its own to go by";
    return paragraph(`No answer: no links lead to a labelled node, and ${columns}.`);
  }
  return paragraph(task.verdict(node),
    data.accepted && (data.accepted[node.row] ? " That is sure enough to use unchecked." : " That is not sure enough to use unchecked."),
    data.hasLinks && data.sources[node.row] === "features_only" && " No links lead to a labelled node, so only its own data counted.");
}

function decision(node) {
  if (!decisions.has(node.id)) return null;
  const label = decisions.get(node.id), button = element("button", { onclick: () => amend(node, null) }, "Take back ", key("X"));
  button.dataset.keys = "x";
  return element("p", { className: "settled" }, "Decided: ", task.show(label), " ", button);
}

function columns(node) {
  if (!data.columns.length) return note("To see a node's text or other columns here, make the page with --keep-columns.");
  return element("dl", {}, cellsOf(node).map(([name, cell]) => [element("dt", {}, name), element("dd", { dir: "auto" }, marked(cell))]));
}

// A neighbour's prediction may follow from this node's own label, so it is not shown then.
function related(node, rows) {
  return rows.map(row => nodes[row]).map(other => {
    const echoes = node.given && !other.given && !decisions.has(other.id);
    return nodeRow(other, { onclick: () => visit(other) }, echoes ? aside("no label") : undefined);
  });
}

const tally = (pairs, describe) => joined(pairs.map(([code, count]) => element("span", {}, groupTag(groups[code]), describe(count))));
const inBrackets = count => ` (${number(count)})`;

function nearestLabels(node) {
  const steps = data.steps[node.row], pairs = nearest(node.row), more = data.nearestGroups[node.row] - pairs.length;
  if (!steps) return node.given ? "No other labelled node lies within 2 links." : `No labelled node lies within ${data.maxSteps} links.`;
  return [
    steps === 1 ? "Those with a label: " : `The nearest labelled nodes are ${steps} links away: `,
    tally(pairs, count => steps === 1 && inBrackets(count)), more > 0 && ` and ${number(more)} more`, ".",
  ];
}

function linked(node) {
  if (!data.hasLinks) return null;
  const degree = data.degrees[node.row], rows = neighbours(node.row), pairs = around(node.row);
  if (!degree) return element("h3", {}, "It has no links");
  return [
    element("h3", {}, `Linked to ${counted(degree, "node")}`),
    !node.given && degree > rows.length && pairs.length && paragraph("Most common among them, labelled or predicted: ", tally(pairs, inBrackets), "."),
    element("p", { id: "nearest" }, nearestLabels(node)),
    element("div", { id: "neighbours" }, related(node, rows)),
    degree > rows.length && note(`${number(degree - rows.length)} more are not listed.`),
  ];
}

function similar(node) {
  const rows = data.alike[node.row]?.filter(row => row !== node.row).slice(0, ALIKE);
  if (!node.answered || !rows?.length) return null;
  return [element("h3", {}, "The most similar labelled nodes"), element("div", { id: "similar" }, related(node, rows))];
}

function views(node) {
  const position = data.viewed.indexOf(node.row);
  if (position < 0 || !node.answered || !data.views.length) return null;
  const rows = data.views.map(({ name, weight, answers }) => [name, `${weight}%`, task.showOther(answers[position])]);
  return element("details", { id: "views", open: $("views")?.open },
    element("summary", {}, "How the prediction came about"),
    note("Each kind of evidence gives an answer, and counts as much as it has proved reliable."),
    table(["Evidence", "Counts for", "Its answer"], rows));
}

function heading(node) {
  const position = list.nodes.indexOf(list.current), last = list.nodes.length - 1;
  const button = (text, letter, onclick, disabled) => element("button", { onclick, disabled }, `${text} `, letter && key(letter));
  const moves = trail.length
    ? [button("Back", "Esc", goBack), trail.length > 1 && list.current && button("To the list", null, () => step(0))]
    : list.current && [aside(`${number(position + 1)} of ${number(last + 1)}`),
      button("Previous", "K", () => step(-1), position === 0), button("Skip", "J", () => step(1), position === last)];
  return element("header", {}, element("h2", {}, "Node ", element("bdi", { id: "node" }, node.id)), element("nav", {}, moves));
}

function showPanel(node) {
  const isDone = list.isTask && list.nodes.includes(node) && list.nodes.every(each => decisions.has(each.id));
  fill($("about-node"), !node ? paragraph("No node is in this list. Open another, search, or click the map.") : [
    heading(node),
    isDone && element("p", { className: "settled" }, "This list is done. Open the next, or download the decisions."),
    columns(node),
  ]);
  fill($("verdict"), node && [
    verdict(node),
    "before" in node && paragraph(node.before ? ["The earlier answer was ", task.showOther(node.before), "."] : "It had no answer before."),
    node.reason && note(`Worth labelling: ${node.reason}.`),
  ]);
  fill($("choices"), node && [decision(node), task.choices(node)]);
  fill($("typing"), node && task.typing(node));
  fill($("evidence"), node && [linked(node), similar(node), views(node)]);
}
