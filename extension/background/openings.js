// Matches an opening (a tab's report of a click or context menu on a result) with the navigation
// that it causes. Either can arrive first.

import { mayRecord } from "../common/scrub.js";
import { createPersistedValue } from "./persisted-state.js";
import { getSettings } from "./settings.js";
import { getPage } from "./tabs.js";

const MENU_TIMEOUT_MS = 120_000;
const CLICK_TIMEOUT_MS = 10_000;
// A site may rewrite a link on click, so any navigation from its tab within this window matches.
const REWRITE_WINDOW_MS = 1500;

/** @typedef {{opening: Opening, site: string, tabId: number, at: number}} PendingOpening */

const pendingOpenings = createPersistedValue(
  "session",
  "openings",
  /** @type {PendingOpening[]} */ ([]),
);

/** @param {PendingOpening} pending @param {number} at */
const isUnexpired = (pending, at) =>
  at - pending.at < (pending.opening.how === "menu" ? MENU_TIMEOUT_MS : CLICK_TIMEOUT_MS);

/** @param {string} url */
export const isYouTubeUrl = (url) => URL.parse(url)?.hostname === "www.youtube.com";

/**
 * Returns the part of `url` that identifies the page. YouTube changes the other query parameters
 * during playback.
 * @param {string} url
 */
export function getUrlKey(url) {
  const parsed = URL.parse(url);
  if (!parsed) return url;
  const query = isYouTubeUrl(url) ? `?${parsed.searchParams.get("v") ?? ""}` : parsed.search;
  return parsed.origin + parsed.pathname + query;
}

/** @param {Opening} opening @param {number} tabId @param {number} at */
export function addPendingOpening(opening, tabId, at) {
  const page = getPage(tabId, opening.page);
  const site = page?.site ?? "";
  if (page?.refused || !mayRecord(getSettings(), { site, url: opening.url })) return;
  const others = pendingOpenings.value.filter(
    (pending) =>
      isUnexpired(pending, at) &&
      (pending.opening.href !== opening.href || pending.tabId !== tabId),
  );
  pendingOpenings.value = [...others, { opening, site, tabId, at }];
  pendingOpenings.save();
}

/**
 * Removes and returns the pending opening that matches a navigation to `url`, if any.
 * @param {string} url @param {number} at
 * @param {number} [sourceTabId] The navigation's source tab, used to match a rewritten link.
 */
export function claimOpening(url, at, sourceTabId) {
  const unexpired = pendingOpenings.value.filter((pending) => isUnexpired(pending, at));
  const match =
    unexpired.findLast(({ opening }) => getUrlKey(opening.href) === getUrlKey(url)) ??
    unexpired.findLast(
      (pending) =>
        pending.tabId === sourceTabId &&
        pending.opening.how !== "menu" &&
        at - pending.at < REWRITE_WINDOW_MS,
    );
  const remaining = unexpired.filter((pending) => pending !== match);
  if (remaining.length < pendingOpenings.value.length) {
    pendingOpenings.value = remaining;
    pendingOpenings.save();
  }
  return match;
}

export function clearOpenings() {
  pendingOpenings.value = [];
  pendingOpenings.save();
}
