// Evaluates the daemon's ranking hint against a list. protocol/hints.py defines its fields.

/** @import { Layout } from "./ranking-state.js" */

/** @type {Protocol.RankingHint} */
export const WAIT_FOR_ADVICE = { needs_advice: true };

/** Whether some list could change under `hint`. @param {Protocol.RankingHint} hint */
export function mayChangeList(hint) {
  const { needs_advice, first_url, advice_hosts = [], site_levels = {} } = hint;
  return Boolean(
    needs_advice || first_url || advice_hosts.length || Object.keys(site_levels).length,
  );
}

/** Returns the host of `url` and its parent domains, longest first. @param {string} url */
function listDomains(url) {
  const host = URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";
  // As in the daemon's `get_host`.
  const labels = host.replace(/(?<=^|\.)(?:www\d?|m|mobile|amp)\.(?=[^.]+\.)/g, "").split(".");
  return labels.map((_, start) => labels.slice(start).join("."));
}

/**
 * Returns the layout that `hint` gives `results`, and whether advice may still change it.
 * @param {Protocol.RankingHint} hint
 * @param {Protocol.Result[]} results In the site's order.
 * @returns {{layout: Layout, needsAdvice: boolean}}
 */
export function evaluateHint(hint, results) {
  const { first_url, advice_hosts = [] } = hint;
  const levels = new Map(Object.entries(hint.site_levels ?? {}));
  const rows = results.map(({ rank, url }) => {
    const domains = listDomains(url);
    const level = domains.map((domain) => levels.get(domain)).find(Boolean);
    return { rank, url, level, host: domains[0] };
  });
  const firstRow = rows.find(({ url }) => url === first_url);
  // The daemon also matches a URL by its canonical form, or by its host and title.
  const hosts =
    first_url && !firstRow ? [...advice_hosts, listDomains(first_url)[0]] : advice_hosts;
  const needsAdvice = rows.some(
    ({ level, host }) => level === "raise" || level === "lower" || hosts.includes(host),
  );
  /** @param {(typeof rows)[number]} row */
  const getPriority = (row) => (row.level === "pin" ? 2 : 0) + (row === firstRow ? 1 : 0);
  const layout = {
    order: rows.toSorted((a, b) => getPriority(b) - getPriority(a)).map(({ rank }) => rank),
    hidden: rows.filter(({ level }) => level === "hide").map(({ rank }) => rank),
  };
  return { layout, needsAdvice: needsAdvice || Boolean(hint.needs_advice) };
}
