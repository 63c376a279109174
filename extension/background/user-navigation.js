// Decides whether the user made a search. A site can detect the history card, so a script that
// navigates through queries must not get one: it could probe the history.

import { hashParameters, hashQuery } from "../common/query-hash.js";
import { loadTabState, saveTabState } from "./tabs.js";

const GESTURE_TIMEOUT_MS = 30_000;
const COMMIT_DELAY_MS = 100;
const MAX_GESTURES = 20;
const MAX_QUERIES_PER_TAB = 30;
const STATE_KEY = "user-queries";
const BROWSER_TRANSITIONS = ["typed", "generated", "keyword", "keyword_generated", "auto_bookmark"];

/** @type {{host: string, hashes: number[], at: number}[]} Not by tab: a link may open a new one. */
let gestures = [];

/** @param {string} host @param {number[]} hashes */
export function recordGesture(host, hashes) {
  gestures = [...gestures.slice(1 - MAX_GESTURES), { host, hashes, at: Date.now() }];
}

/**
 * Records a navigation that began in the browser's own interface as a gesture.
 * @param {{frameId: number, url: string, transitionType?: string,
 *   transitionQualifiers?: string[]}} commit
 */
export function recordBrowserNavigation(commit) {
  const { frameId, url, transitionType = "", transitionQualifiers = [] } = commit;
  // A redirect or a traversal can inherit the transition type of an earlier navigation.
  const isInherited = ["client_redirect", "forward_back"].some((qualifier) =>
    transitionQualifiers.includes(qualifier),
  );
  const isFromBrowser =
    BROWSER_TRANSITIONS.includes(transitionType) ||
    transitionQualifiers.includes("from_address_bar");
  const parsed = URL.parse(url);
  if (frameId !== 0 || isInherited || !isFromBrowser || !parsed?.search) return;
  recordGesture(parsed.hostname, hashParameters(parsed.search));
}

/** Removes the gesture that names `query`, so that it allows one search. @param {string} host @param {string} query */
function claimGesture(host, query) {
  const hash = hashQuery(query);
  gestures = gestures.filter(({ at }) => Date.now() - at < GESTURE_TIMEOUT_MS);
  const index = gestures.findLastIndex((each) => each.host === host && each.hashes.includes(hash));
  if (index >= 0) gestures.splice(index, 1);
  return index >= 0;
}

/**
 * Whether the user submitted `query` on `host`, now or earlier in this tab (for Back and reloads).
 * @param {number} tabId @param {string} host @param {string} query
 */
export async function isUserSearch(tabId, host, query) {
  const key = `${host} ${query}`;
  const knownKeys = /** @type {string[]} */ (loadTabState(tabId, STATE_KEY) ?? []);
  if (!claimGesture(host, query) && !knownKeys.includes(key)) {
    // A prerendered page can ask before its activation is reported as a commit.
    await new Promise((resolve) => setTimeout(resolve, COMMIT_DELAY_MS));
    if (!claimGesture(host, query)) return false;
  }
  const otherKeys = knownKeys.filter((knownKey) => knownKey !== key);
  saveTabState(tabId, STATE_KEY, [...otherKeys, key].slice(-MAX_QUERIES_PER_TAB));
  return true;
}
