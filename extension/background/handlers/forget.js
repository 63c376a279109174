// Clears the background's in-memory history after the daemon has erased records.

import { updateAttention } from "../attention.js";
import { addDaemonListener } from "../message-registry.js";
import { clearOpenings } from "../openings.js";
import { scheduleDrainReport } from "../outbox.js";
import { clearTabStates } from "../tabs.js";
import { endAllTrails } from "../trails.js";

addDaemonListener("forgotten", () => {
  clearTabStates();
  clearOpenings();
  updateAttention(endAllTrails);
  scheduleDrainReport();
});
