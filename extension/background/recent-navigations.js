// Keeps each tab's latest navigation for `RETENTION_MS`, since its opening may be reported later.

import { getUrlKey } from "./openings.js";

const RETENTION_MS = 2000;
const SAME_CLICK_WINDOW_MS = 300;

/**
 * @typedef {object} RecentNavigation
 * @property {number} [source] The tab whose link opened this one.
 * @property {{url: string, at: number}[]} starts
 * @property {import("./navigation.js").Navigation} [commit]
 */

/** @type {Map<number, RecentNavigation>} */
const navigationsByTab = new Map();

/** @param {number} tabId @param {RecentNavigation} update */
function updateNavigation(tabId, update) {
  const updated = { source: getSourceTabId(tabId), ...update };
  navigationsByTab.set(tabId, updated);
  setTimeout(
    () => navigationsByTab.get(tabId) === updated && navigationsByTab.delete(tabId),
    RETENTION_MS,
  );
}

/** @param {number} tabId */
const getUncommittedStarts = (tabId) =>
  navigationsByTab.get(tabId)?.commit ? [] : (navigationsByTab.get(tabId)?.starts ?? []);

/** @param {number} tabId */
export const getSourceTabId = (tabId) => navigationsByTab.get(tabId)?.source;

/** @param {number} tabId */
export const deleteRecentNavigation = (tabId) => navigationsByTab.delete(tabId);

/** @param {number} tabId @param {number} source */
export const recordSourceTab = (tabId, source) =>
  updateNavigation(tabId, { starts: [], ...navigationsByTab.get(tabId), source });

/** @param {number} tabId @param {string} url @param {number} at */
export const recordStart = (tabId, url, at) =>
  updateNavigation(tabId, { starts: [...getUncommittedStarts(tabId).slice(-1), { url, at }] });

/** @param {import("./navigation.js").Navigation} commit @param {number} at */
export function recordCommit(commit, at) {
  const starts = getUncommittedStarts(commit.tabId);
  updateNavigation(commit.tabId, {
    starts: starts.length ? starts : [{ url: commit.url, at }],
    commit,
  });
}

/**
 * Returns the navigation that `opening` has already started, or null.
 * @param {Opening} opening @param {number} sourceTabId @param {number} at
 */
export function findStartedNavigation(opening, sourceTabId, at) {
  if (opening.how === "menu") return null;
  for (const [tabId, { source, starts, commit }] of navigationsByTab) {
    if (tabId !== sourceTabId && source !== sourceTabId) continue;
    const mayBeRewritten = tabId === sourceTabId && !commit && opening.how !== "middle";
    const start =
      starts.find(({ url }) => getUrlKey(url) === getUrlKey(opening.href)) ??
      starts.find((candidate) => mayBeRewritten && at - candidate.at < SAME_CLICK_WINDOW_MS);
    if (start)
      return { tabId, url: start.url, redirectUrl: starts[starts.indexOf(start) + 1]?.url, commit };
  }
  return null;
}
