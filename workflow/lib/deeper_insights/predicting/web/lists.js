// The lists to work through. Each keeps its place while the reviewer looks elsewhere.

const ROWS_AT_ONCE = 100;
const fromData = (name, title, about) => data.lists[name] && { name, title, about, isTask: true, find: () => data.lists[name].map(row => nodes[row]) };
const found = { name: "found", title: "Found", about: "Nodes with every word in their id or columns.", find: () => query.hits };
const decided = {
  name: "decided", title: "Decided", about: "All decisions so far, also from earlier rounds.",
  find: () => [...decisions.keys()].reverse().map(id => nodeById.get(id)).filter(Boolean),
};
const lists = [
  fromData("unsure", data.firstList.title, `Listed here, the most urgent first: ${data.firstList.about}.`),
  fromData("changed", "Changed", "Nodes whose answer differs from the earlier result."),
  fromData("suspect", "Suspect labels", "Labels that the other labels contradict, the clearest case first."),
  fromData("suggested", "Worth labelling", "The nodes whose labels would improve the predictions most."),
  { name: "given", title: "Labelled", about: "The labels that the predictions were learnt from.", find: () => nodes.filter(node => node.given) },
  decided,
  found,
].filter(Boolean);
let list; // the open one; `current` is its place, which a look at a neighbour does not change
let filter; // the one group that is shown, if any

function membersOf(each) {
  if (!filter) return each.find();
  const isChosen = node => each === decided && task.split(decisions.get(node.id)).includes(filter.name);
  return each.find().filter(node => node.groups.includes(filter) || isChosen(node) || (each === found && node === query.exact));
}

function describeList() {
  const held = list.find().length, total = list === decided ? decisions.size : data.totals[list.name];
  fill($("about-list"),
    list.about,
    total > held && ` This page holds ${number(held)} of the ${number(total)}.`,
    list === found && nodes.length < data.total && ` Only the ${number(nodes.length)} on this page are searched.`,
    filter && [" Showing only ", groupTag(filter), ". ", element("button", { onclick: () => setFilter(undefined) }, "Show all")],
    list === decided && edits.size && [" ", element("button", { onclick: forgetAll }, "Forget all")]);
}

function openList(next, current = next.current) {
  if (list) list.scrollTop = $("list").scrollTop;
  list = next;
  list.nodes = membersOf(list);
  list.current = list.nodes.includes(current) ? current : list.nodes.find(node => !decisions.has(node.id)) ?? list.nodes[0];
  describeList();
  $("list").replaceChildren();
  addRows(list.nodes.indexOf(list.current) + ROWS_AT_ONCE);
  $("list").scrollTop = list.scrollTop ?? 0;
  trail.length = 0;
  select(list.current);
}

const listRow = node => nodeRow(node, { tabIndex: -1, onclick: () => goTo(node) });

function addRows(upTo) {
  for (const node of list.nodes.slice($("list").children.length, upTo)) $("list").append(listRow(node));
}

function redrawRow(node) {
  $("list").children[list.nodes.indexOf(node)]?.replaceWith(listRow(node));
}

// Only the list scrolls, and no further than it must.
function markPlace() {
  const box = $("list"), position = list.nodes.indexOf(list.current);
  addRows(position + 2);
  box.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = box.children[position];
  if (!row) return;
  row.ariaCurrent = "true";
  if (selected === list.current) box.scrollTop = clamp(box.scrollTop, row.offsetTop + row.offsetHeight - box.clientHeight, row.offsetTop);
}

function goTo(node) {
  list.current = node;
  trail.length = 0;
  bringUp(node);
}

const step = by => goTo(list.nodes[clamp(list.nodes.indexOf(list.current) + by, 0, list.nodes.length - 1)]);

function nextUndecided() {
  const rest = list.nodes.slice(list.nodes.indexOf(list.current) + 1);
  return (list === decided ? rest[0] : rest.find(node => !decisions.has(node.id))) ?? list.current;
}

const isOffered = each => each !== found || each === list || $("search").value;

function nextList() {
  const offered = lists.filter(isOffered);
  openList(offered[(offered.indexOf(list) + 1) % offered.length]);
}

function showCounts() {
  for (const each of lists) {
    const members = membersOf(each), done = each.isTask && members.filter(node => decisions.has(node.id)).length;
    const count = each === decided && !filter ? decisions.size : members.length;
    each.tab.textContent = `${each.title} ${done ? `${number(done)}/` : ""}${number(count)}`;
    Object.assign(each.tab, { ariaPressed: each === list, hidden: !isOffered(each) });
  }
}

function setUpLists() {
  for (const each of lists) each.tab = element("button", { id: `tab-${each.name}`, onclick: () => openList(each) });
  fill($("tabs"), lists.map(each => each.tab), aside(key("L")));
  $("list").onscroll = ({ target: box }) => {
    if (box.scrollTop + 2 * box.clientHeight > box.scrollHeight) addRows(box.children.length + ROWS_AT_ONCE);
  };
  let before = lists[0];
  $("search").oninput = () => {
    if (list !== found) before = list;
    search($("search").value);
    if ($("search").value) openList(found, query.exact ?? null); else openList(before);
  };
  $("search").onkeydown = event => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter" && $("search").value) $("search").oninput();
    $("panel").focus({ preventScroll: true });
    bringUp(selected);
  };
}
