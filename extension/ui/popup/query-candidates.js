// Finds the parameters that may hold a page's query.

const USUAL_NAME =
  /^(q|query|search|search_?(query|terms?|text)|terms?|keywords?|lookfor|text|s|k)$/i;
const MAX_CANDIDATES = 4;
const MAX_NAME_LENGTH = 200;

/**
 * @typedef {{name: string, value: string, isPosted: boolean}} Field
 * @typedef {{parameter: string, query: string, isPosted: boolean}} QueryCandidate
 */

/** Returns the visible, filled text boxes. Runs in the tab, so it can use no other declaration. */
export function readTextFields() {
  return [...document.querySelectorAll("input")]
    .filter((input) => ["text", "search"].includes(input.type) && input.checkVisibility())
    .filter((input) => !input.form?.querySelector("[type=password]"))
    .map(({ name, value, form }) => ({
      name,
      value: value.trim(),
      isPosted: form?.getAttribute("method")?.toLowerCase() === "post",
    }))
    .filter(({ value }) => value);
}

/**
 * Returns the parameters of `url` and the posted `fields` that may be the query, likeliest first.
 * @param {URL} url
 * @param {Field[]} fields
 * @param {string} title The tab's title, which usually repeats the query.
 * @returns {QueryCandidate[]}
 */
export function listQueryCandidates(url, fields, title) {
  const postedFields = fields.filter(({ isPosted }) => isPosted);
  const values = new Map(postedFields.map(({ name, value }) => [name, value]));
  for (const name of url.searchParams.keys()) values.set(name, url.searchParams.get(name) ?? "");
  /** @param {QueryCandidate} candidate */
  const getScore = ({ parameter, query }) =>
    4 * Number(fields.some(({ value }) => value === query)) +
    3 * Number(USUAL_NAME.test(parameter)) +
    Number(query.length > 2 && title.toLowerCase().includes(query.toLowerCase())) +
    Number(query.includes(" "));
  return [...values]
    .map(([parameter, value]) => ({
      parameter,
      query: value.trim(),
      isPosted: postedFields.some(({ name }) => name === parameter),
    }))
    .filter(({ parameter, query }) => query && parameter && parameter.length <= MAX_NAME_LENGTH)
    .sort((first, second) => getScore(second) - getScore(first))
    .slice(0, MAX_CANDIDATES);
}
