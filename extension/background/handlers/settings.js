// Handles settings changes from the daemon and from the popup.

import { addDaemonListener, registerTabHandler } from "../message-registry.js";
import { scheduleDrainReport } from "../outbox.js";
import { changeSettings, sendPendingChanges, storeDaemonSettings } from "../settings.js";
import { broadcastStatus, getStatus } from "../status.js";

addDaemonListener("settings", ({ settings }) => {
  storeDaemonSettings(settings);
  scheduleDrainReport();
  broadcastStatus();
});

registerTabHandler("pause", async ({ changes }) => {
  await changeSettings(changes);
  broadcastStatus();
  sendPendingChanges();
  return getStatus();
});
