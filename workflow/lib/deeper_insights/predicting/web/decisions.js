// The reviewer's decisions, as a label for a node's id. They are the corrections that the page was
// made with, overlaid by the edits that this browser stores, so one download holds them all.

const STORAGE_KEY = `deeper-insights ${location.pathname}`;
const SAME_GRAPH = 1 / 8; // of the landmarks; about so many remain when a graph doubles
const canonical = label => task.join(task.split(label));
const carried = new Map(data.corrections.map(([id, label]) => [id, canonical(label)]));
const decisions = new Map();
// An edit has a `label`, which is null for a decision that was taken back; the label that was last
// `downloaded`; the one that the page `carried` at the time; and those of its `names` that the page knew.
let edits = new Map();
let foreignEdits = []; // made under this file's name, but on what seems another graph

function newEdit(id, label) {
  const before = carried.get(id) ?? null;
  const names = label === null ? [] : task.split(label).filter(name => data.names.includes(name));
  return { label, names, carried: before, downloaded: edits.has(id) ? edits.get(id).downloaded : before };
}

const vanishedNames = edit => edit.names.filter(name => !data.names.includes(name));
const isDownloaded = edit => edit.label === edit.downloaded;
const countUnsaved = () => [...edits.values()].filter(edit => !isDownloaded(edit)).length;

// Somebody changed the downloaded file, and this page was made from it.
const isSuperseded = (id, edit) => isDownloaded(edit) && carried.has(id) && ![edit.carried, edit.label].includes(carried.get(id));

// `--corrections` would refuse a node that has left the graph, and revive a class that was renamed.
const isUsable = (id, edit) => (nodeById.has(id) || nodes.length < data.total) && !vanishedNames(edit).length;

function applyEdits() {
  decisions.clear();
  for (const [id, label] of carried) decisions.set(id, label);
  for (const [id, edit] of edits) {
    if (!isUsable(id, edit)) continue;
    decisions.delete(id);
    if (edit.label !== null) decisions.set(id, edit.label);
  }
}

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    $("unstored").hidden = false;
  }
}

function loadEdits() {
  withStorage(storage => {
    const stored = JSON.parse(storage.getItem(STORAGE_KEY));
    if (!stored) return;
    const recurring = stored.landmarks.filter(landmark => data.landmarks.includes(landmark));
    const isSame = recurring.length >= SAME_GRAPH * stored.landmarks.length;
    edits = new Map(isSame ? stored.edits.filter(([id, edit]) => !isSuperseded(id, edit)) : []);
    foreignEdits = [...stored.foreignEdits, ...isSame ? [] : stored.edits];
  });
  applyEdits();
}

const serialised = () => JSON.stringify({ version: 2, landmarks: data.landmarks, edits: [...edits], foreignEdits });

function storeEdits() {
  applyEdits();
  withStorage(storage => storage.setItem(STORAGE_KEY, serialised()));
}

// Version 1 stored pairs of id and class, under a key that ends in the fingerprint of all ids.
function migrateEdits() {
  withStorage(storage => {
    const oldKeys = Object.keys(storage).filter(name => name.replace(/ [0-9a-f]{16}$/, "") === STORAGE_KEY && name !== STORAGE_KEY);
    for (const name of oldKeys) {
      for (const [id, label] of JSON.parse(storage.getItem(name))) {
        if (name.endsWith(data.fingerprint) || carried.get(id) === label) edits.set(id, newEdit(id, label));
        else foreignEdits.push([id, newEdit(id, label)]);
      }
    }
    storage.setItem(STORAGE_KEY, serialised()); // always, to learn at once whether the browser allows it
    for (const name of oldKeys) storage.removeItem(name);
  });
  applyEdits();
}

// With null, the node is undecided again.
function setDecision(id, label) {
  const edit = newEdit(id, label === null ? null : canonical(label));
  edits.delete(id); // so the latest comes last
  edits.set(id, edit);
  storeEdits();
}

function forgetEdits(isMeant) {
  edits = new Map([...edits].filter(([, edit]) => !isMeant(edit)));
  storeEdits();
}

function renameInEdits(before, now) {
  for (const [id, edit] of edits) {
    if (!edit.names.includes(before)) continue;
    const label = task.join(task.split(edit.label).map(name => name === before ? now : name));
    edits.set(id, { ...newEdit(id, label), names: edit.names.map(name => name === before ? now : name).filter(name => name !== before) });
  }
  storeEdits();
}

function settleForeignEdits(areWanted) {
  if (areWanted) edits = new Map([...foreignEdits, ...edits]);
  foreignEdits = [];
  storeEdits();
}

// A spreadsheet would run some cells, unless an apostrophe stands before them. `--corrections` removes it.
function csvCell(text) {
  const isFormula = new RegExp(`^${data.formulaStart}`).test(text) && !new RegExp(`^(?:${data.numberOrHandle})$`).test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function downloadDecisions() {
  const lines = [...decisions].map(cells => cells.map(csvCell).join(","));
  const text = ["\ufeffnode,label", ...lines, ""].join("\n"); // the mark tells Excel of UTF-8
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  element("a", { href, download: `${data.name}.corrections.csv` }).click();
  for (const edit of edits.values()) edit.downloaded = edit.label;
  storeEdits();
}

// What the reviewer is looking at. It is kept for this tab only.
const place = {
  load() {
    try { return JSON.parse(sessionStorage.getItem(STORAGE_KEY)) ?? {}; } catch { return {}; }
  },
  store(value) {
    try { sessionStorage.setItem(STORAGE_KEY, JSON.stringify(value)); } catch { /* nothing is lost */ }
  },
};
