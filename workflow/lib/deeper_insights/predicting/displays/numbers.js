// A node has a value. It is confirmed, or the right one is typed.

// Commas only between thousands, so that 1,5 is refused and never read as 15.
const NUMBER = /^[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+)?(\.\d+)?(e[-+]?\d+)?$/i;

const amount = value => Number(value).toLocaleString("en", { maximumSignificantDigits: 15 });
const rangeOf = node => `${amount(data.low[node.row])} to ${amount(data.high[node.row])}`;
const hasRange = node => data.low[node.row] !== null;

function parseAmount(typed) {
  const text = typed.replace(/\p{Sc}/u, "").replace("−", "-").trim();
  return NUMBER.test(text) ? parseFloat(text.replaceAll(",", "")) : NaN;
}

Object.assign(task, {
  split: label => [String(Number(label))],
  show: label => coloured(amount(label), groups[data.bounds.filter(bound => Number(label) >= bound).length]?.colour),
  showOther: answer => task.show(Number(answer).toPrecision(4)),
  brief: node => [task.show(node.label), hasRange(node) && aside(` (${rangeOf(node)})`)],
  verdict: node => ["Predicted as ", task.show(node.label), ".", hasRange(node) && ` With ${data.coverage} confidence, the true value lies in the range ${rangeOf(node)}.`],
  choices: keepButton,

  typing: node => typedChoice({ placeholder: "Type the right value", keys: [..."0123456789-."] }, typed => {
    const value = parseAmount(typed);
    if (Number.isFinite(value)) return match(() => decide(node, value), "Set it to ", task.show(value));
    return typed && note("Type a number, with a point before any decimals, such as 1200.5.");
  }),
});
