// Measures attention. A tab is attended when it is the active tab of the focused window, the screen
// is unlocked, and there was input or audio within `IDLE_SECONDS`. Known limit: Firefox reports a
// locked screen only as a loss of focus or as idleness.

import { enqueueEvents } from "./outbox.js";
import { createPersistedValue, createSerialQueue } from "./persisted-state.js";
import { getRegisteredTabIds, sendToTab } from "./tabs.js";
import { getActiveVisit, getShownStep, getTrail, hasTrails, saveTrails } from "./trails.js";

export const IDLE_SECONDS = 180;
const TICK_MS = 1000;
// A longer gap between two ticks means that the system was suspended.
const MIN_SLEEP_GAP_MS = 5000;
const REPORT_INTERVAL_SECONDS = { min: 5, max: 60 };

/** @typedef {import("./trails.js").Step} Step */

/** The attended tab, and the time (Unix ms) up to which its step's attention is counted. */
const clock = createPersistedValue("session", "clock", {
  tabId: /** @type {number | null} */ (null),
  since: /** @type {number | null} */ (null),
});
const runSerially = createSerialQueue();
let tickTimer = 0;
let pollTimer = 0;

async function findAttendedTabId() {
  const [window, [tab], state] = await Promise.all([
    chrome.windows.getLastFocused().catch(() => null),
    chrome.tabs.query({ active: true, lastFocusedWindow: true }),
    chrome.idle.queryState(IDLE_SECONDS),
  ]);
  const isUserPresent = state === "active" || (state === "idle" && tab?.audible);
  return isUserPresent && window?.focused && window.state !== "minimized"
    ? (tab?.id ?? null)
    : null;
}

/** Whether the active tab of any window shows a step of a visit that has not expired. */
async function isAnyStepShown() {
  const activeTabs = await chrome.tabs.query({ active: true });
  return activeTabs.some(({ id }) => id !== undefined && getShownStep(id));
}

/**
 * Polls until attention resumes or the visit expires. Chromium often omits `onFocusChanged` when
 * focus returns from another application, and `tabs.onUpdated`, which reports the start of sound,
 * would wake the worker for every title change in every tab.
 */
function schedulePoll() {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(async () => {
    const [tabId, isStepShown] = await Promise.all([findAttendedTabId(), isAnyStepShown()]);
    if (tabId !== clock.value.tabId) updateAttention();
    else if (isStepShown && !tickTimer) schedulePoll();
  }, TICK_MS);
}

/** @param {Step} step @param {boolean} left @param {number} at */
function reportAttention(step, left, at) {
  const page = getActiveVisit(step.visit)?.page;
  if (!page) return;
  const { visit, hop, depth } = step;
  const seconds = Math.round(step.seconds * 100) / 100;
  step.reported = step.seconds;
  enqueueEvents([
    { type: "attended", at: at / 1000, page, visit, hop, seconds, scroll_depth: depth, left },
  ]);
}

/**
 * Adds the time up to `at` (Unix ms) to the attended step. Returns that step, or null.
 * @param {number} at
 */
function accumulateAttention(at) {
  const { tabId, since } = clock.value;
  if (tabId === null || since === null) return null;
  const step = getTrail(tabId)?.steps.find(({ shown }) => shown);
  const visit = step && getActiveVisit(step.visit);
  if (!step || !visit) return null;
  const gapMs = Math.max(0, at - since);
  // With no timer running, the gap is the time that the worker was stopped.
  const wasSuspended = tickTimer && gapMs > MIN_SLEEP_GAP_MS;
  step.seconds += (wasSuspended ? TICK_MS / 2 : Math.min(gapMs, IDLE_SECONDS * 1000)) / 1000;
  visit.activeAt = at;
  return step;
}

/** @param {Step} step */
function isReportDue({ seconds, reported }) {
  const { min, max } = REPORT_INTERVAL_SECONDS;
  return seconds - reported >= Math.min(max, Math.max(min, reported / 2));
}

/**
 * Applies `change` to the tabs or trails, in call order, and returns its result. Elapsed time is
 * added to the step attended before the change; the clock then restarts for the step attended after
 * it.
 * @template T
 * @param {(at: number) => T} [change]
 */
export function updateAttention(change) {
  const at = Date.now();
  return runSerially(async () => {
    const hadTrails = hasTrails();
    const previousStep = accumulateAttention(at);
    const result = change?.(at);
    if (!hadTrails && !hasTrails() && !getRegisteredTabIds().length) return result;
    const tabId = await findAttendedTabId();
    const currentStep = tabId === null ? null : getShownStep(tabId);
    if (previousStep && (previousStep !== currentStep || isReportDue(previousStep))) {
      reportAttention(previousStep, previousStep.visit !== currentStep?.visit, at);
    }
    const previousClock = clock.value;
    if (tabId !== previousClock.tabId) {
      for (const id of getRegisteredTabIds().filter(
        (id) => id === tabId || id === previousClock.tabId,
      )) {
        sendToTab(id, { kind: "attention", attended: id === tabId });
      }
    }
    clock.value = { tabId, since: currentStep && at };
    clearTimeout(tickTimer);
    // The timer detects suspension, and keeps the worker alive while a visit is attended.
    tickTimer = currentStep ? setTimeout(updateAttention, TICK_MS) : 0;
    if (!currentStep && hasTrails()) schedulePoll();
    else clearTimeout(pollTimer);
    await Promise.all([clock.save(), saveTrails()]);
    return result;
  });
}

/** Resolves when all earlier `updateAttention` calls have finished. */
export const waitForAttentionUpdates = () => runSerially(() => {});

/**
 * Sends a page its current attention state, which it may have missed while loading or while in the
 * back/forward cache.
 * @param {number} tabId
 */
export async function sendAttentionState(tabId) {
  await updateAttention();
  sendToTab(tabId, { kind: "attention", attended: clock.value.tabId === tabId });
}
