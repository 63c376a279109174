// Keeps the registered content scripts and the host permissions in step with `search_endpoints`.

import { getHostPatterns } from "../common/enabled-sites.js";
import { createPersistedValue, createSerialQueue } from "./persisted-state.js";
import { getSettings } from "./settings.js";

const SCRIPT_ID = "enabled-sites";
const SCRIPT_FILES = ["generated.js", "bundles/web.js", "bundles/gestures.js"];

/** On disk, since a site can be disabled in the dashboard while this browser is closed. */
const syncedPatterns = createPersistedValue("local", "enabledHosts", /** @type {string[]} */ ([]));
const runSerially = createSerialQueue();

/** @param {string[]} matches */
async function registerContentScript(matches) {
  // Browsers discard registrations when the extension is updated, so they are read every time.
  const [registered] = await chrome.scripting.getRegisteredContentScripts({ ids: [SCRIPT_ID] });
  if (String(registered?.matches?.toSorted() ?? []) === String(matches)) return;
  if (registered) await chrome.scripting.unregisterContentScripts({ ids: [SCRIPT_ID] });
  if (!matches.length) return;
  await chrome.scripting.registerContentScripts([
    { id: SCRIPT_ID, matches, js: SCRIPT_FILES, runAt: "document_start" },
  ]);
}

/** Registers the content script on the enabled sites, and revokes the disabled ones' permission. */
export const syncEnabledSites = () =>
  runSerially(async () => {
    const patterns = getHostPatterns(getSettings());
    await registerContentScript(patterns);
    if (String(patterns) === String(syncedPatterns.value)) return;
    for (const pattern of syncedPatterns.value.filter((synced) => !patterns.includes(synced))) {
      // Rejected if the manifest requires the host, as it does once a rules file names it.
      await chrome.permissions.remove({ origins: [pattern] }).catch(console.error);
    }
    syncedPatterns.value = patterns;
    await syncedPatterns.save();
  });

/** Starts the content script in a tab that was loaded before its site was enabled. */
export async function startContentScript(/** @type {number} */ tabId) {
  const description = await chrome.tabs
    .sendMessage(tabId, { kind: "describe" }, { frameId: 0 })
    .catch(() => null);
  // A running script has the rules of the time at which its document loaded.
  if (description) await chrome.tabs.reload(tabId);
  else await chrome.scripting.executeScript({ target: { tabId }, files: SCRIPT_FILES });
}
