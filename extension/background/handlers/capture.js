// Handles what tabs capture: events, openings, attention checks and scroll depth.

import { mayRecord } from "../../common/scrub.js";
import { sendAttentionState, updateAttention, waitForAttentionUpdates } from "../attention.js";
import { connectionState, connectToDaemon } from "../connection.js";
import { registerTabHandler } from "../message-registry.js";
import { handleOpening } from "../navigation.js";
import { enqueueEvents } from "../outbox.js";
import { waitForAdvice } from "../pending-requests.js";
import { createSerialQueue } from "../persisted-state.js";
import { recordScrollDepth } from "../scroll.js";
import { getSettings } from "../settings.js";
import { filterRecordableEvents, getPageId } from "../tabs.js";
import { endTrail, getShownStep } from "../trails.js";

const runSerially = createSerialQueue();

/**
 * Adds the recordable `events` to the outbox, in call order. Resolves to null if there are none.
 * @param {Protocol.ClientEvent[]} events @param {number} tabId
 */
const recordEvents = (events, tabId) =>
  runSerially(async () => {
    // Advice for a page depends on the click that opened it, which may still be queued.
    if (events.some((event) => event.type === "page" && event.source)) {
      await waitForAttentionUpdates();
    }
    const recordable = filterRecordableEvents(tabId, events);
    if (!recordable.length) return null;
    const pageEvent = recordable.find((event) => event.type === "page");
    if (pageEvent) connectToDaemon(true);
    // A new search ends the tab's trail.
    if (pageEvent?.query && getShownStep(tabId)?.hop) updateAttention(() => endTrail(tabId));
    return { page: recordable.map(getPageId).findLast(Boolean), ...enqueueEvents(recordable) };
  });

registerTabHandler("record", async ({ events }, tabId) => {
  return (await recordEvents(events, tabId))?.saved;
});

registerTabHandler("advise", async ({ events }, tabId) => {
  const recorded = await recordEvents(events, tabId);
  if (!recorded?.last || !connectionState.value.connected) return null;
  return waitForAdvice(recorded.page, recorded.last);
});

// Queued behind the tab's events, since `handleOpening` must know whether their page was refused.
registerTabHandler("opening", ({ opening, result }, tabId) =>
  runSerially(() => {
    if (!mayRecord(getSettings(), result ?? {})) return;
    updateAttention((at) => handleOpening(opening, tabId, at));
  }),
);

registerTabHandler("check-attention", (_, tabId) => sendAttentionState(tabId));

registerTabHandler("scrolled", ({ depth }, tabId) =>
  updateAttention(() => recordScrollDepth(tabId, depth)),
);
