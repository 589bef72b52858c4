// The nodes, unpacked from what review.py wrote by column. A label is a text, as in a file of labels.

const $ = id => document.getElementById(id);

async function unpack(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A function from a node's row to its part of one long list: items, or pairs with their values.
function byRow({ lengths, items, values }) {
  const starts = [0];
  for (const length of lengths) starts.push(starts.at(-1) + length);
  return row => items.slice(starts[row], starts[row + 1])
    .map((item, i) => values ? [item, values[starts[row] + i]] : item);
}

const data = await unpack($("data").textContent);
// The entries of the legend: classes, tags, or ranges of values or ranks.
const { groups } = data;
const groupByName = new Map(groups.map(group => [group.name, group]));
const [memberships, neighbours, around, nearest] = [data.memberships, data.neighbours, data.around, data.nearest].map(byRow);
const nodes = data.ids.map((id, row) => ({
  id, row, x: data.x[row], y: data.y[row],
  label: data.labels[row], // given or predicted, and null for neither
  groups: memberships(row).map(code => groups[code]), // the first gives the colour
  given: data.sources[row] === "given",
  answered: data.answered[row], // false if there was nothing to go by
}));
const nodeById = new Map(nodes.map(node => [node.id, node]));
// What only the nodes of some list have: `likelier` and `suspicion`, `reason`, `before`.
for (const [name, { rows, remarks }] of Object.entries(data.remarks)) {
  rows.forEach((row, i) => { nodes[row][name] = remarks[i]; });
}

const cellsOf = node => data.columns.map(([name, cells]) => [name, cells[node.row]]).filter(([, cell]) => cell);
