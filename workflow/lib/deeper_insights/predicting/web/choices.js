// What the controls of all tasks are made of, and the rule that only a node that was seen is decided.

const SEEN_AFTER = 500; // milliseconds, the longest usual gap within a double click
const MAX_MATCHES = 50;

let sightTimer;
const sight = new IntersectionObserver(entries => {
  lockChoices();
  if (entries.at(-1).isIntersecting) sightTimer = setTimeout(() => { $("choices").disabled = false; }, SEEN_AFTER);
}, { rootMargin: "-60px 0px" }); // a sliver at the screen's edge does not count

function lockChoices() {
  clearTimeout(sightTimer);
  $("choices").disabled = true;
}

// The choices work once the node has been on screen for a moment, so a second click, tap or Enter
// cannot decide a node that the first one brought up.
function awaitSight() {
  lockChoices();
  sight.disconnect();
  sight.observe($("subject"));
}

// What Enter keeps: the reviewer's own decision, or else the node's label.
const currentLabel = node => decisions.get(node.id) ?? node.label;
const keepHint = node => decisions.has(node.id) ? "keep your choice" : node.given ? "keep" : "confirm";

// A key does nothing but press the button that shows it.
function choice({ keys, onclick, pressed, share }, ...content) {
  const button = element("button", { onclick, ariaPressed: pressed ?? null },
    keys.map(key), element("span", { className: "meaning" }, content), share !== undefined && percent(share));
  button.dataset.keys = keys.join(" ").toLowerCase();
  button.style.setProperty("--share", `${share ?? 0}%`);
  return button;
}

function keepButton(node) {
  const label = currentLabel(node);
  return label !== null && choice({ keys: ["Enter"], onclick: () => decide(node, label) }, task.show(label), aside(` ${keepHint(node)}`));
}

// A field that offers buttons for what is typed in it. `offer` makes them, or a note that says why not.
function typedChoice({ placeholder, keys = [] }, offer) {
  const matches = element("div", { id: "matches" });
  const field = element("input", { id: "other", placeholder, ariaLabel: placeholder, autocomplete: "off", autocapitalize: "off" });
  field.dataset.keys = ["c", ...keys].join(" ");
  let active = 0;

  function highlight(position) {
    active = clamp(position, 0, matches.children.length - 1);
    [...matches.children].forEach((button, i) => { button.ariaCurrent = i === active; });
    matches.children[active]?.scrollIntoView({ block: "nearest" });
  }

  field.onfocus = field.oninput = () => {
    fill(matches, offer(field.value.trim()));
    highlight(0);
  };
  field.onkeydown = event => {
    if (event.isComposing) return;
    if (event.key === "Enter") field.value.trim() || active ? matches.children[active]?.click() : refresh();
    else if (event.key === "ArrowDown") highlight(active + 1);
    else if (event.key === "ArrowUp") highlight(active - 1);
    else if (event.key === "Escape") refresh();
    else return;
    event.preventDefault();
  };
  return [element("label", {}, key("C"), field), matches];
}

// The list opens under the finger, so the second tap of a double tap must not pick from it.
const match = (action, ...content) => element("button", { tabIndex: -1, onclick: ({ detail }) => detail < 2 && action() }, content);
