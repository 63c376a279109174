// Requests a search's ranking hint when its navigation starts, so that the network's round trip
// hides the daemon's. Hints are kept in memory only, and the daemon stores nothing for them.

import { mayRecord } from "../common/scrub.js";
import { findSite, getExpectedSearch, parseSearchUrl } from "../common/search-urls.js";
import { connectionState, waitForSettings } from "./connection.js";
import { addDaemonListener, registerTabHandler } from "./message-registry.js";
import { sendRequest } from "./pending-requests.js";
import { getSettings } from "./settings.js";

const RETENTION_MS = 10_000;
const CONNECT_TIMEOUT_MS = { wasConnected: 1000, wasDisconnected: 40 };

/** @type {Map<number, {key: string, hint: Promise<unknown>}>} */
const prefetchedByTab = new Map();

/** Returns an empty hint, without a request, if `page` gets no advice. @param {ExpectedPage} page */
async function requestHint(page) {
  const { wasConnected, wasDisconnected } = CONNECT_TIMEOUT_MS;
  await waitForSettings(connectionState.value.connected ? wasConnected : wasDisconnected);
  if (!connectionState.value.connected || !mayRecord(getSettings(), page)) return {};
  return sendRequest({
    type: "ranking_hint",
    opened: { type: "page", page: "hint", at: Date.now() / 1000, ...page },
  });
}

/** @param {{tabId: number, url: string}} navigation */
export function prefetchHint({ tabId, url }) {
  const parsedUrl = URL.parse(url);
  const site = parsedUrl && findSite(SITES, parsedUrl);
  const route = site && parseSearchUrl(site, parsedUrl);
  const page = route && getExpectedSearch(site, route);
  const key = JSON.stringify(page);
  // Firefox reports a navigation again when it switches process.
  if (!page || prefetchedByTab.get(tabId)?.key === key) return;
  const prefetched = { key, hint: requestHint(page) };
  prefetchedByTab.set(tabId, prefetched);
  setTimeout(
    () => prefetchedByTab.get(tabId) === prefetched && prefetchedByTab.delete(tabId),
    RETENTION_MS,
  );
}

registerTabHandler("hint", ({ page }, tabId) => {
  const prefetched = prefetchedByTab.get(tabId);
  prefetchedByTab.delete(tabId);
  return prefetched?.key === JSON.stringify(page) ? prefetched.hint : requestHint(page);
});

addDaemonListener("forgotten", () => prefetchedByTab.clear());
