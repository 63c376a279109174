/**
 * Returns the 32-bit FNV-1a hash of `text`, ignoring case and whitespace. It lets the background
 * match a gesture with a query without receiving text that is never searched for.
 * @param {string} text
 */
export function hashQuery(text) {
  let hash = 0x811c9dc5;
  for (const character of text.normalize("NFKC").toLowerCase().replace(/\s/g, "")) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return hash;
}

/** Returns the hashes of the values in the query string `search`. @param {string} search */
export function hashParameters(search) {
  /** @type {number[]} */
  const hashes = [];
  // In Firefox's content scripts, the iterators of URLSearchParams are not iterable.
  new URLSearchParams(search).forEach((value) => {
    hashes.push(hashQuery(value));
  });
  return hashes;
}
