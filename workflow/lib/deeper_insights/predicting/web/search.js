// Search for an id, or for whole words in ids and columns, whatever their case and accents.

// In scripts that put no space between words, each character counts as one.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const WORD = new RegExp(String.raw`(${UNSPACED}\p{M}*|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+)`, "gu");
const query = { exact: undefined, words: new Set(), hits: [] };

const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = text => fold(text).match(WORD) ?? [];
const phraseOf = text => ` ${wordsOf(text).join(" ")} `;

function search(typed) {
  const phrases = typed.split(/\s+/).map(phraseOf).filter(phrase => phrase.trim());
  const spellings = [typed, typed.trim()].flatMap(text => [text, text.normalize("NFC"), text.normalize("NFD")]);
  const exact = spellings.map(id => nodeById.get(id)).find(Boolean);
  const others = !phrases.length ? [] : nodes.filter(node => {
    node.phrase ??= phraseOf([node.id, ...cellsOf(node).map(([, cell]) => cell)].join(" "));
    return node !== exact && phrases.every(phrase => node.phrase.includes(phrase));
  });
  Object.assign(query, { exact, words: new Set(wordsOf(typed)), hits: exact ? [exact, ...others] : others });
}

const isHit = word => query.words.has(fold(word));

// Zero without a hit.
function firstHit(text) {
  if (query.words.size) for (const match of text.matchAll(WORD)) if (isHit(match[0])) return match.index;
  return 0;
}

function marked(text) {
  return query.words.size ? text.split(WORD).map(part => isHit(part) ? element("mark", {}, part) : part) : text;
}
