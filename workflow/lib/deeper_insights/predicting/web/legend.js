// The legend, in which a click shows only one group, and the tables below the review.

const MAX_TABLE_ROWS = 200;

function setFilter(group) {
  filter = group;
  [undefined, ...groups].forEach((each, i) => { $("legend").children[i].ariaPressed = each === filter; });
  highlightGroup(undefined);
  openList(list);
}

function setUpLegend() {
  const entry = (group, content) => element("button", {
    className: "line",
    hidden: group?.size === 0,
    ariaPressed: group === filter,
    onpointerenter: event => event.pointerType === "mouse" && highlightGroup(group),
    onpointerleave: () => highlightGroup(undefined),
    onclick: () => setFilter(filter === group ? undefined : group),
  }, content);
  fill($("legend"), entry(undefined, `All ${data.plural}`), groups.map(group => entry(group, [groupTag(group), aside(` (${number(group.size)})`)])));
}

function showGroupTable() {
  const { headings, rows } = data.groupTable;
  const filled = rows.flatMap((cells, i) => groups[i].size ? [[groupTag(groups[i]), ...cells]] : []);
  if (filled.length) fill($("classes"), table(headings, filled));
}

function showSuspectTable() {
  const suspects = data.lists.suspect?.slice(0, MAX_TABLE_ROWS).map(row => nodes[row]) ?? [];
  if (!suspects.length) return;
  const open = node => element("button", { onclick() { setFilter(undefined); openList(lists.find(each => each.name === "suspect")); goTo(node); } }, node.id);
  const hasShares = suspects.some(node => "suspicion" in node);
  fill($("suspects"),
    table(["Node", "Labelled as", "The other labels point to", ...hasShares ? ["Confidence"] : []],
      suspects.map(node => [open(node), task.show(node.label), task.showOther(node.likelier), ...hasShares ? [percent(Number(node.suspicion))] : []])),
    data.totals.suspect > suspects.length && note(`These are the first ${number(suspects.length)} of ${number(data.totals.suspect)}.`));
}
