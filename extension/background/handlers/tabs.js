// Handles per-tab state, and relays messages between a content script and its frames.

import { registerTabHandler } from "../message-registry.js";
import { loadTabState, saveTabState, sendToTab } from "../tabs.js";

registerTabHandler("remember", ({ key, value }, tabId) => saveTabState(tabId, key, value));
registerTabHandler("recall", ({ key }, tabId) => loadTabState(tabId, key));
registerTabHandler("relay", ({ message }, tabId) => sendToTab(tabId, message));
