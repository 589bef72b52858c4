// What classes and tags share: they have names, and a probability for each.

// A bare number would read as a count, and the key 3 would seem to mean class 3.
const isNumeral = name => /^-?\d+$/.test(name);
const nameTitle = name => isNumeral(name) ? `${data.noun} ${name}` : name;
const CHOICE_KEYS = [...data.names.some(isNumeral) ? "QWERTYIOP" : "123456789"];

const nameTag = name => coloured(nameTitle(name), groupByName.get(name)?.colour);
const likely = byRow(data.likely);
const sharesOf = node => new Map(likely(node.row).map(([code, share]) => [data.names[code], share]));
const choiceKeys = position => CHOICE_KEYS.slice(position, position + 1);

const looseName = text => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

// The names that fit what is typed, as the page shows them or as files spell them. A new one is
// offered only if it is no other spelling of one of these.
function offerNames(typed, choose) {
  const spelled = typed.replace(new RegExp(String.raw`^${data.noun}\s*(?=-?\d+$)`, "i"), "");
  const names = new Set([...groupByName.keys(), ...[...decisions.values()].flatMap(task.split)]);
  const wanted = looseName(typed), bare = looseName(spelled);
  const isSame = name => [wanted, bare].includes(looseName(name)) || (isNumeral(name) && bare !== "" && Number(bare) === Number(name));
  const fit = name => 4 * (name === typed) + 2 * isSame(name) + looseName(name).startsWith(wanted);
  const found = [...names].filter(name => isSame(name) || looseName(nameTitle(name)).includes(wanted)).sort((a, b) => fit(b) - fit(a));
  const fresh = data.names.some(isNumeral) ? spelled : typed;
  return [
    found.slice(0, MAX_MATCHES).map(name => match(() => choose(name), nameTag(name))),
    typed && !found.some(isSame) && match(() => choose(fresh), `New ${data.noun}: “${fresh}”`),
  ];
}
