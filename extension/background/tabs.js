// The registered tabs (those whose content script has sent a message) and each one's pages.

import { mayRecord } from "../common/scrub.js";
import { createPersistedValue } from "./persisted-state.js";
import { getSettings } from "./settings.js";

const MAX_PAGES = 100;
const MAX_STATE_ENTRIES = 20;

/**
 * @typedef {{id: string, site: string, refused: boolean}} Page
 * @typedef {{pages: Page[], savedState: [string, unknown][]}} Tab
 */

const tabs = createPersistedValue("session", "tabs", /** @type {Record<number, Tab>} */ ({}));

export const getRegisteredTabIds = () => Object.keys(tabs.value).map(Number);

/** @param {number} tabId */
export function registerTab(tabId) {
  if (!tabs.value[tabId]) {
    tabs.value[tabId] = { pages: [], savedState: [] };
    tabs.save();
  }
  return tabs.value[tabId];
}

/** @param {number} tabId */
export function unregisterTab(tabId) {
  if (tabs.value[tabId] && delete tabs.value[tabId]) tabs.save();
}

/** @param {number} tabId @param {string | null | undefined} id */
export const getPage = (tabId, id) => tabs.value[tabId]?.pages.find((page) => page.id === id);

/** @param {object} message */
export const getPageId = (message) =>
  "page" in message && typeof message.page === "string" ? message.page : null;

/**
 * Returns the `events` that the settings allow. The tab also filters them, but its copy of the
 * settings can be stale or missing.
 * @param {number} tabId
 * @param {Protocol.ClientEvent[]} events
 */
export function filterRecordableEvents(tabId, events) {
  const tab = registerTab(tabId);
  const recordable = events.filter((event) => {
    const id = getPageId(event);
    let page = getPage(tabId, id);
    if (id && !page) {
      const pageEvent = event.type === "page" ? event : null;
      const refused = pageEvent !== null && !mayRecord(getSettings(), pageEvent);
      page = { id, site: pageEvent?.site ?? "", refused };
      tab.pages = [...tab.pages, page].slice(-MAX_PAGES);
      tabs.save();
    }
    return !page?.refused && mayRecord(getSettings(), { site: page?.site });
  });
  return recordable.map(removeExcludedResults);
}

/** @param {Protocol.ClientEvent} event @returns {Protocol.ClientEvent} */
function removeExcludedResults(event) {
  if (event.type !== "list") return event;
  return { ...event, results: event.results?.filter((result) => mayRecord(getSettings(), result)) };
}

/** @param {number} tabId @param {ToTab} message */
export function sendToTab(tabId, message) {
  // In Firefox, messages sent while a tab closes have no sender tab.
  if (tabId === chrome.tabs.TAB_ID_NONE) return;
  // The tab may have navigated to a site without the content script.
  chrome.tabs.sendMessage(tabId, message).catch(() => {});
}

/**
 * Sends `message` to the tabs that showed `page`, or to all registered tabs if `page` is null.
 * @param {ToTab} message @param {string | null} page
 */
export function broadcastToTabs(message, page = null) {
  for (const tabId of getRegisteredTabIds())
    if (!page || getPage(tabId, page)) sendToTab(tabId, message);
}

/** @param {number} tabId @param {string} key @param {unknown} value */
export function saveTabState(tabId, key, value) {
  const tab = registerTab(tabId);
  tab.savedState = tab.savedState.filter(([name]) => name !== key).slice(1 - MAX_STATE_ENTRIES);
  tab.savedState.push([key, value]);
  return tabs.save();
}

/** @param {number} tabId @param {string} key */
export const loadTabState = (tabId, key) => new Map(tabs.value[tabId]?.savedState).get(key) ?? null;

export function clearTabStates() {
  for (const tab of Object.values(tabs.value)) tab.savedState = [];
  tabs.save();
}
