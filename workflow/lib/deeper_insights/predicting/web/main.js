// What is selected, what a decision sets off, and the keys.

let selected;
const trail = []; // the views that the reviewer left for a neighbour or a dot of the map
const undoable = [], redoable = []; // each with a node, the label to give it, and the list it was in

// Redraws all that shows the selected node or the decisions.
function refresh() {
  const hadFocus = $("panel").contains(document.activeElement), unsaved = countUnsaved();
  showPanel(selected);
  markPlace();
  showCounts();
  $("undo").disabled = !undoable.length;
  $("redo").disabled = !redoable.length;
  $("download").disabled = !decisions.size && !unsaved;
  $("unsaved").textContent = unsaved ? ` (${number(unsaved)} new)` : "";
  if (hadFocus) $("panel").focus({ preventScroll: true });
}

function select(node) {
  if (node !== selected) awaitSight();
  selected = node;
  refresh();
  showOnMap();
  $("panel").scrollTop = 0;
  $("spoken").textContent = node ? `Node ${node.id}. ${$("verdict").textContent} ${preview(node)}` : "";
  place.store({ list: list.name, id: list.current?.id, search: $("search").value });
}

const isOneColumn = () => $("panel").offsetLeft === $("lists").offsetLeft;
const scrollToWork = () => $(isOneColumn() ? "panel" : "review").scrollIntoView();

// Selects a node and makes sure that it is on screen.
function bringUp(node) {
  select(node);
  const { top } = $("panel").getBoundingClientRect();
  if (isOneColumn() || top < 0 || top > innerHeight / 2) scrollToWork();
  awaitSight();
}

function visit(node) {
  if (selected && node !== selected) trail.push({ node: selected, view: { zoom: camera.zoom, x: camera.x, y: camera.y } });
  bringUp(node);
}

function goBack() {
  if (!trail.length) return;
  const { node, view } = trail.pop();
  bringUp(node);
  moveCamera(view);
}

// Records a decision and stays at the node.
function amend(node, label) {
  undoable.push({ node, label: decisions.get(node.id) ?? null, from: list });
  redoable.length = 0;
  setDecision(node.id, label);
  redrawRow(node);
  refresh();
}

function decide(node, label) {
  amend(node, label);
  if (node === list.current) goTo(nextUndecided()); else awaitSight();
}

function revert(steps, opposites) {
  if (!steps.length) return;
  const { node, label, from } = steps.pop();
  opposites.push({ node, label: decisions.get(node.id) ?? null, from });
  setDecision(node.id, label);
  openList(from, from.nodes.includes(node) ? node : from.current);
  visit(node);
}

function forgetAll() {
  if (!confirm("Forget all decisions made in this browser? Those in files, and those that this page was made with, stay.")) return;
  forgetEdits(() => true);
  undoable.length = redoable.length = 0;
  openList(list);
  showNotices();
}

const REVIEW_KEYS = {
  j: () => step(1), arrowright: () => step(1),
  k: () => step(-1), arrowleft: () => step(-1),
  escape: goBack,
  l: nextList,
  u: ({ shiftKey }) => $(shiftKey ? "redo" : "undo").click(),
};
const OTHER_KEYS = {
  d: ({ repeat }) => repeat || $("download").click(),
  "/": () => $("search").select(),
  "+": () => zoomBy(ZOOM_STEP), "=": () => zoomBy(ZOOM_STEP), "-": () => zoomBy(1 / ZOOM_STEP), 0: () => zoomBy(0),
};

function onKey(event) {
  const name = event.key.toLowerCase();
  const isTaken = event.target.matches(name === "enter" ? "input, select, button, summary" : "input, select");
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...$("controls").querySelectorAll("[data-keys]")].find(each => each.dataset.keys.split(" ").includes(name));
  if (control?.matches("input")) {
    if (name === "c") event.preventDefault(); // a digit is typed into the field
    scrollToWork();
    control.focus();
  } else if (control || name in REVIEW_KEYS) {
    event.preventDefault();
    $("panel").focus({ preventScroll: true });
    if (!control) REVIEW_KEYS[name](event);
    else if (!event.repeat) control.click();
    scrollToWork();
  } else if (name in OTHER_KEYS) {
    event.preventDefault();
    OTHER_KEYS[name](event);
  }
}

$("unready").hidden = true;
$("review").hidden = false;
loadEdits();
migrateEdits();
showNotices();
showGroupTable();
showSuspectTable();
setUpMap();
setUpLegend();
setUpLists();
$("undo").onclick = () => revert(undoable, redoable);
$("redo").onclick = () => revert(redoable, undoable);
$("download").onclick = () => { downloadDecisions(); refresh(); };
addEventListener("keydown", onKey);
// After a click on a button, Enter must confirm the node and not press that button again.
addEventListener("click", ({ target, detail }) => {
  if (detail && target.closest("button")) $("panel").focus({ preventScroll: true });
});
// The same page in a second tab
addEventListener("storage", event => {
  if (event.key !== STORAGE_KEY || event.storageArea !== localStorage) return;
  loadEdits();
  showNotices();
  openList(list);
});
addEventListener("beforeunload", event => { if (countUnsaved()) event.preventDefault(); });

const last = place.load();
$("search").value = last.search ?? "";
search($("search").value);
openList(lists.find(each => each.name === last.list) ?? lists.find(each => each.find().length) ?? lists[0], nodeById.get(last.id));
