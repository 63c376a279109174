// Handles the connection's lifecycle, and dispatches the daemon's messages.

import { sendAttentionState } from "../attention.js";
import { connectionHooks, connectToDaemon, waitForSettings } from "../connection.js";
import {
  addDaemonListener,
  notifyDaemonListeners,
  registerTabHandler,
} from "../message-registry.js";
import * as outbox from "../outbox.js";
import { pairByCode } from "../pairing.js";
import { cancelPendingRequests, resolvePendingRequest, sendRequest } from "../pending-requests.js";
import { sendPendingChanges, storeDaemonSettings } from "../settings.js";
import { broadcastStatus, daemonErrors, getStatus } from "../status.js";
import { broadcastToTabs, getPageId, registerTab } from "../tabs.js";
import { describeVersionMismatch, reloadIfRewritten, updateToMatchDaemon } from "../updates.js";

const SETTINGS_TIMEOUT_MS = 40;
/** Daemon messages of every other type are forwarded to tabs. */
const BACKGROUND_ONLY_TYPES = new Set(["welcome", "settings", "ack", "error", "reply"]);

connectionHooks.onMessage = (message) => {
  if (resolvePendingRequest(message)) return;
  notifyDaemonListeners(message);
  if (BACKGROUND_ONLY_TYPES.has(message.type)) return;
  broadcastToTabs({ kind: "daemon", message }, getPageId(message));
};

connectionHooks.onClose = () => {
  outbox.stopSending();
  cancelPendingRequests();
};

connectionHooks.onFailure = () => {
  cancelPendingRequests();
  // No acknowledgement can arrive in time, and the browser may be about to exit.
  outbox.spillToDisk();
  reloadIfRewritten();
};

connectionHooks.onStatusChange = broadcastStatus;
connectionHooks.hasPendingEvents = () => !outbox.isEmpty();

addDaemonListener("welcome", ({ settings, version }) => {
  storeDaemonSettings(settings);
  Object.assign(daemonErrors, { version: describeVersionMismatch(version), storage: null });
  // Settings go first: the daemon would reject events under a pause that was ended offline.
  sendPendingChanges().then(outbox.startSending);
  updateToMatchDaemon(version);
  broadcastStatus();
});

addDaemonListener("ack", (ack) => {
  outbox.acknowledgeBatches(ack);
  if (!daemonErrors.storage) return;
  daemonErrors.storage = null;
  broadcastStatus();
});

addDaemonListener("error", ({ code, message }) => {
  if (code !== "storage") return console.error(message);
  daemonErrors.storage = message;
  broadcastStatus();
});

registerTabHandler("ask", ({ request }) => sendRequest(request));

registerTabHandler("status", async (_, tabId) => {
  if (tabId !== chrome.tabs.TAB_ID_NONE) {
    registerTab(tabId);
    sendAttentionState(tabId);
  }
  await waitForSettings(SETTINGS_TIMEOUT_MS);
  return getStatus();
});

registerTabHandler("pair", async ({ code }) => {
  const problem = code ? await pairByCode(code) : null;
  if (problem) return { ...getStatus(), problem };
  await connectToDaemon(true);
  return getStatus();
});
