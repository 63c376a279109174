// Keeps the extension and the daemon at one version.

import { spillToDisk } from "./outbox.js";
import { callNativeHost } from "./pairing.js";
import { createPersistedValue } from "./persisted-state.js";

const runningVersion = chrome.runtime.getManifest().version;
const reloadedFor = createPersistedValue("local", "reloadedFor", "");

/**
 * Returns `version` without the fourth part, an unpacked extension's file checksum.
 * @param {string} version
 */
const getReleaseVersion = (version) => version.split(".", 3).join(".");

/** @param {string} daemonVersion */
export function describeVersionMismatch(daemonVersion) {
  const order = getReleaseVersion(runningVersion).localeCompare(daemonVersion, "en", {
    numeric: true,
  });
  if (!order) return null;
  const fix = order < 0 ? "Update the extension" : "Upgrade Berrypick and run `berrypick stop`";
  return `The extension is version ${getReleaseVersion(runningVersion)} and the program ${daemonVersion}. ${fix}.`;
}

/** Reloads the extension if an upgrade or new site rules changed its unpacked files. */
export async function reloadIfRewritten() {
  const { version } = await (await fetch("/manifest.json", { cache: "no-store" })).json();
  if (version === runningVersion || `${runningVersion} ${version}` === reloadedFor.value) return;
  // One attempt per version pair, to avoid a reload loop if the browser keeps the old files.
  reloadedFor.value = `${runningVersion} ${version}`;
  await Promise.all([reloadedFor.save(), spillToDisk()]);
  chrome.runtime.reload();
}

/** @param {string} daemonVersion */
export async function updateToMatchDaemon(daemonVersion) {
  // The native host unpacks the extension again after an upgrade.
  if (
    describeVersionMismatch(daemonVersion) &&
    runningVersion !== getReleaseVersion(runningVersion)
  )
    await callNativeHost(false);
  await reloadIfRewritten();
}
