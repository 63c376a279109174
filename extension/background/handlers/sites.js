// Handles enabling and disabling sites from the popup.

import { getHostPattern, getSiteId } from "../../common/enabled-sites.js";
import { startContentScript, syncEnabledSites } from "../enabled-sites.js";
import { addDaemonListener, registerTabHandler } from "../message-registry.js";
import { createPersistedValue, waitForPersistedValues } from "../persisted-state.js";
import { changeSettings, getSettings, sendPendingChanges } from "../settings.js";
import { broadcastStatus, getStatus } from "../status.js";

/** Persisted, since the worker can stop while the permission prompt is open. */
const pendingRequest = createPersistedValue(
  "session",
  "pendingSite",
  /** @type {BackgroundMessages["enable-site"] | null} */ (null),
);

/**
 * Removes the endpoints for which `isRemoved` holds, and appends `added`.
 * @param {(endpoint: Protocol.SearchEndpoint) => boolean} isRemoved
 * @param {Protocol.SearchEndpoint[]} added
 */
async function replaceEndpoints(isRemoved, added) {
  const retained = getSettings()?.search_endpoints?.filter((each) => !isRemoved(each)) ?? [];
  await changeSettings({ search_endpoints: [...retained, ...added] });
  sendPendingChanges();
  await syncEnabledSites();
  broadcastStatus();
}

async function completeRequestIfPermitted() {
  const request = pendingRequest.value;
  if (!request) return;
  const { endpoint, tabId } = request;
  const origins = [getHostPattern(endpoint.origin)];
  if (!(await chrome.permissions.contains({ origins })) || pendingRequest.value !== request) return;
  pendingRequest.value = null;
  pendingRequest.save();
  await replaceEndpoints(
    ({ origin, path }) => origin === endpoint.origin && path === endpoint.path,
    [endpoint],
  );
  // The tab may have been closed, or have left the site, while the prompt was open.
  await startContentScript(tabId).catch(console.error);
  // The popup, if it is still open, asks the tab for its description again.
  broadcastStatus();
}

registerTabHandler("enable-site", async (request) => {
  pendingRequest.value = request;
  await pendingRequest.save();
  await completeRequestIfPermitted();
});

chrome.permissions.onAdded.addListener(async ({ origins }) => {
  await waitForPersistedValues();
  const origin = pendingRequest.value?.endpoint.origin;
  // A refusal is not reported, so a later grant of all hosts must not complete the request.
  if (origin && origins?.includes(getHostPattern(origin))) await completeRequestIfPermitted();
});

registerTabHandler("disable-site", async ({ site }) => {
  await replaceEndpoints(({ origin }) => getSiteId(origin) === site, []);
  return getStatus();
});

// These follow the listeners that store the settings, which handlers/index.js imports earlier.
addDaemonListener("welcome", syncEnabledSites);
addDaemonListener("settings", syncEnabledSites);
// The daemon may be stopped when an update has discarded the registration.
chrome.runtime.onInstalled.addListener(() => void syncEnabledSites());
chrome.runtime.onStartup.addListener(() => void syncEnabledSites());
