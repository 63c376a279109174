// The settings last received from the daemon, overlaid with changes not yet sent to it.

import { sendRequest } from "./pending-requests.js";
import { createPersistedValue } from "./persisted-state.js";

const daemonSettings = createPersistedValue(
  "local",
  "settings",
  /** @type {Protocol.Settings | null} */ (null),
);
const pendingChanges = createPersistedValue(
  "local",
  "untold",
  /** @type {Partial<Protocol.Settings>} */ ({}),
);
// Time of the first change in `pendingChanges`: a pause ended here does not cover later searches.
const firstChangeTime = createPersistedValue(
  "local",
  "firstChangeTime",
  /** @type {number | null} */ (null),
);

/** @returns {Protocol.Settings | null} */
export const getSettings = () =>
  daemonSettings.value && { ...daemonSettings.value, ...pendingChanges.value };

/** @param {Protocol.Settings} settings */
export function storeDaemonSettings(settings) {
  // Unchanged settings are not written, so a worker restart causes no disk write. Storage reorders
  // keys.
  const serializeSorted = (/** @type {object} */ value) =>
    JSON.stringify(Object.entries(value).sort());
  if (serializeSorted(settings) === serializeSorted(daemonSettings.value ?? {})) return;
  daemonSettings.value = settings;
  daemonSettings.save();
}

/** @param {Partial<Protocol.Settings>} changes */
export function changeSettings(changes) {
  if (!Object.keys(pendingChanges.value).length) firstChangeTime.value = Date.now() / 1000;
  pendingChanges.value = { ...pendingChanges.value, ...changes };
  return Promise.all([firstChangeTime.save(), pendingChanges.save()]);
}

export async function sendPendingChanges() {
  const changes = pendingChanges.value;
  if (!Object.keys(changes).length) return;
  const reply = await sendRequest({ type: "change_settings", changes, at: firstChangeTime.value });
  if (!reply || pendingChanges.value !== changes) return;
  storeDaemonSettings(/** @type {Protocol.Settings} */ (reply));
  pendingChanges.value = {};
  await pendingChanges.save();
}
