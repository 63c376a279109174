// Matches phrases by the rules in shared/phrases.json. berrypick/text/phrases.py mirrors it.

const replacements = new Map(
  Object.entries(PHRASES.replacements).flatMap(([replacement, characters]) =>
    [...characters].map((character) => [character, replacement]),
  ),
);
const replaced = new RegExp(`[${[...replacements.keys()].join("")}]|${PHRASES.ignored}`, "gu");
const percentEncoded = new RegExp(PHRASES.percent_encoded, "gi");
const joiners = PHRASES.joiners.map((source) => new RegExp(source, "g"));
const uninflected = new Set(PHRASES.uninflected);
/** Built on first use: Unicode properties are slow to parse. @type {RegExp | undefined} */
let wordPattern;

/** @param {string} encoded */
const decodeCharacter = (encoded) => {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
};

/** @param {string} text */
const replaceCharacters = (text) => text.replace(replaced, (old) => replacements.get(old) ?? "");

/**
 * Returns the tokenisations of `text`: split at apostrophes and hyphens, then joined there.
 * @param {string} text
 */
const getWordSequences = (text) => {
  const { symbol_word, unspaced, word_marks } = PHRASES;
  const character = `(?![${unspaced}])[\\p{L}\\p{N}${word_marks}]`;
  wordPattern ??= new RegExp(`${symbol_word}|(?:${character})+|[${unspaced}]`, "gu");
  const pattern = wordPattern;
  const normalized = normalizeText(text);
  const variants = new Set([normalized, ...joiners.map((j) => normalized.replace(j, ""))]);
  return [...variants].map((variant) => [...(variant.match(pattern) ?? [])]);
};

/** @param {[string, string][]} rules @param {string[]} words */
const applyRules = (rules, words) => [
  ...words,
  ...rules.flatMap(([source, templates]) => {
    const pattern = new RegExp(`^(?:${source})$`, "u");
    return words
      .filter((word) => !uninflected.has(word) && pattern.test(word))
      .flatMap((word) => word.replace(pattern, templates).split(" "));
  }),
];

/** @param {string} word */
const getWordForms = (word) => {
  const forms = applyRules(PHRASES.inflections, applyRules(PHRASES.lemmas, [word]));
  return new Set([word, ...forms.filter((form) => !uninflected.has(form))]);
};

/** @param {string[]} words @param {Set<string>[]} pattern */
const containsPattern = (words, pattern) =>
  words.some((_, start) => pattern.every((forms, offset) => forms.has(words[start + offset])));

/**
 * Decodes valid UTF-8 escapes only, and repeatedly: a URL inside a URL is encoded twice.
 * @param {string} text
 */
export const decodePercent = (text) => {
  let decoded = text;
  for (let count = 0; count < PHRASES.max_decode_count && decoded.includes("%"); count++) {
    decoded = decoded.replace(percentEncoded, decodeCharacter);
  }
  return decoded;
};

/**
 * Returns `text` percent-decoded, in lower case, without diacritics, with ASCII apostrophes and
 * hyphens.
 * @param {string} text
 */
export const normalizeText = (text) => {
  const decomposed = replaceCharacters(decodePercent(text)).normalize("NFKD");
  return replaceCharacters(decomposed.toLowerCase()).normalize("NFC");
};

/**
 * Returns a predicate that matches any of `phrases`, as whole words or their inflections.
 * @param {string[]} phrases
 * @returns {(text: string) => boolean}
 */
export const createPhraseMatcher = (phrases) => {
  /** @type {Set<string>[][]} */
  const patterns = [];
  /** A phrase with no word, such as "???", is matched literally. @type {string[]} */
  const literals = [];
  for (const phrase of phrases) {
    const sequences = getWordSequences(phrase).filter((words) => words.length);
    patterns.push(...sequences.map((words) => words.map(getWordForms)));
    const literal = normalizeText(phrase).trim();
    if (literal && !sequences.length) literals.push(literal);
  }
  return (text) =>
    literals.some((literal) => normalizeText(text).includes(literal)) ||
    (patterns.length > 0 &&
      getWordSequences(text).some((words) => patterns.some((p) => containsPattern(words, p))));
};
