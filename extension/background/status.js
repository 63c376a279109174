// The connection status shown by tabs, the popup and the toolbar button.

import { connectionState } from "./connection.js";
import { isFull } from "./persistent-queue.js";
import { getSettings } from "./settings.js";
import { broadcastToTabs } from "./tabs.js";

const QUEUE_FULL_MESSAGE = "Too much is waiting for Berrypick, so new searches are not kept.";

/** Error messages about the connected daemon: a version mismatch, and a storage failure. */
export const daemonErrors = {
  version: /** @type {string | null} */ (null),
  storage: /** @type {string | null} */ (null),
};

/** @returns {Status} */
export function getStatus() {
  const problems = [
    isFull() && QUEUE_FULL_MESSAGE,
    connectionState.value.problem,
    daemonErrors.storage,
    daemonErrors.version,
  ];
  const problem = problems.filter(Boolean).join(" ") || null;
  return { connected: connectionState.value.connected, settings: getSettings(), problem };
}

export function broadcastStatus() {
  const status = getStatus();
  broadcastToTabs({ kind: "status", status });
  chrome.action.setBadgeText({ text: status.problem ? "!" : "" });
  chrome.action.setTitle({ title: status.problem ? `Berrypick: ${status.problem}` : "Berrypick" });
  // The popup listens here, when it is open.
  chrome.runtime.sendMessage({ kind: "status-changed" }).catch(() => {});
}
