// The background entry point. Listeners are added synchronously, since only those restart a stopped
// service worker.

// First, since it defines the globals that common/ reads at import time.
import "../generated.js";
import "./handlers/index.js";
import { IDLE_SECONDS, updateAttention } from "./attention.js";
import { connectToDaemon } from "./connection.js";
import { prefetchHint } from "./hints.js";
import { getTabHandler } from "./message-registry.js";
import * as navigation from "./navigation.js";
import { flushOutbox } from "./outbox.js";
import { endpoint } from "./pairing.js";
import { waitForPersistedValues } from "./persisted-state.js";
import { unregisterTab } from "./tabs.js";
import { endTrail } from "./trails.js";
import { reloadIfRewritten } from "./updates.js";

const ready = waitForPersistedValues();

chrome.runtime.onMessage.addListener((/** @type {ToBackground} */ message, sender, respond) => {
  const handler = getTabHandler(message?.kind);
  if (!handler) return false;
  ready
    .then(() => handler(message, sender.tab?.id ?? chrome.tabs.TAB_ID_NONE))
    .catch(console.error)
    .then((response) => respond(response ?? null));
  return true;
});

/**
 * Wraps `handler` to ignore subframes and prerendered pages, whose `frameId` is not 0.
 * @template Details
 * @param {(details: Details, at: number) => unknown} handler
 */
const createTopFrameListener =
  (handler) => (/** @type {Details & {frameId: number}} */ details) => {
    if (details.frameId === 0) updateAttention((at) => handler(details, at));
  };

const { webNavigation, tabs, windows, idle, runtime } = chrome;
webNavigation.onBeforeNavigate.addListener((details) => {
  if (details.frameId === 0) ready.then(() => prefetchHint(details));
});
webNavigation.onBeforeNavigate.addListener(createTopFrameListener(navigation.handleStart));
webNavigation.onCommitted.addListener(createTopFrameListener(navigation.handleCommit));
webNavigation.onHistoryStateUpdated.addListener(
  createTopFrameListener(navigation.handleHistoryUpdate),
);
webNavigation.onErrorOccurred.addListener(createTopFrameListener(navigation.handleError));
webNavigation.onCreatedNavigationTarget.addListener((details) => {
  updateAttention(() => navigation.handleTabCreated(details));
});
tabs.onRemoved.addListener((tabId) => {
  updateAttention(() => {
    endTrail(tabId);
    unregisterTab(tabId);
  });
});
tabs.onActivated.addListener(() => void updateAttention());
windows.onFocusChanged.addListener(() => void updateAttention());
idle.setDetectionInterval(IDLE_SECONDS);
idle.onStateChanged.addListener(() => void updateAttention());

runtime.onInstalled.addListener(() => void ready.then(() => connectToDaemon(!endpoint.value)));
runtime.onStartup.addListener(() => void ready.then(() => connectToDaemon()));

ready.then(flushOutbox).then(reloadIfRewritten);
updateAttention();
