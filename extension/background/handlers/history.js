// Requests the history card, for searches that the user made.

import { registerTabHandler } from "../message-registry.js";
import { sendRequest } from "../pending-requests.js";
import { isUserSearch, recordBrowserNavigation, recordGesture } from "../user-navigation.js";

chrome.webNavigation.onCommitted.addListener(recordBrowserNavigation);

registerTabHandler("search-gesture", ({ host, hashes }) => recordGesture(host, hashes));

registerTabHandler("history-card", async ({ page, host, query }, tabId) =>
  (await isUserSearch(tabId, host, query)) ? sendRequest({ type: "history_card", page }) : null,
);
