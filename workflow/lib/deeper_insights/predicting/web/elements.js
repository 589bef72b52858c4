// Small parts of the page. A user's text reaches it only as a text node.

const PREVIEW_CHARACTERS = 300, BEFORE_HIT = 8;

function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

const element = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), children);
const paragraph = (...children) => element("p", {}, children);
const note = (...children) => element("p", { className: "note" }, children);
const aside = (...children) => element("span", { className: "note" }, children);
const key = name => element("kbd", {}, name);
const number = value => value.toLocaleString("en");
const counted = (count, word, plural = `${word}s`) => `${number(count)} ${count === 1 ? word : plural}`;
const joined = parts => parts.flatMap((part, i) => i ? [", ", part] : [part]);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// Of a rounded probability. No prediction is certain.
const percent = value => value >= 100 ? "over 99%" : value <= 0 ? "under 1%" : `${value}%`;

function coloured(text, colour = data.noColour) {
  const swatch = element("span", { className: "swatch" }, element("bdi", {}, text));
  swatch.style.setProperty("--colour", colour);
  return swatch;
}

const groupTag = group => coloured(task.title(group.name), group.colour);

// On a narrow screen a row becomes a card, in which each cell shows its heading.
function table(headings, rows) {
  const cell = (content, i) => {
    const made = element("td", {}, content);
    made.dataset.heading = headings[i];
    return made;
  };
  return element("table", {},
    element("thead", {}, element("tr", {}, headings.map(heading => element("th", {}, heading)))),
    element("tbody", {}, rows.map(cells => element("tr", {}, cells.map(cell)))));
}

// The longest cell first, as it says the most. A short one means little without its column's name.
function preview(node) {
  const cells = cellsOf(node).sort((a, b) => b[1].length - a[1].length);
  const text = cells.map(([name, cell]) => cell.length > 20 || data.columns.length === 1 ? cell : `${name}: ${cell}`).join(" · ");
  const start = text.lastIndexOf(" ", firstHit(text) - BEFORE_HIT) + 1;
  return (start ? "…" : "") + text.slice(start, start + PREVIEW_CHARACTERS);
}

function standing(node) {
  if (decisions.has(node.id)) return ["✓ ", task.show(decisions.get(node.id))];
  if (node.given) return [task.show(node.label), aside("likelier" in node ? " (suspect)" : " (labelled)")];
  return node.answered ? task.brief(node) : aside("no answer");
}

function nodeRow(node, properties, state = standing(node)) {
  const line = content => element("span", { className: "line" }, content);
  const text = preview(node);
  return element(properties.onclick ? "button" : "div", { className: "row", ...properties },
    line(node.id), line(state), text && line(marked(text)));
}
