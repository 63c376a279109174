// A visit is one opened result. Its steps are the landing page (hop 0) and the pages reached from
// it by links, in any tab. All of this stays in memory; only events reach the daemon.

import { createId } from "../common/ids.js";
import { mayRecord, scrubUrl } from "../common/scrub.js";
import { enqueueEvents } from "./outbox.js";
import { createPersistedValue } from "./persisted-state.js";
import { getSettings } from "./settings.js";

const VISIT_TIMEOUT_MS = 30 * 60 * 1000;
const MAX_STEPS = 20;

/**
 * @typedef {{page: string, site: string, hops: number, activeAt: number}} Visit
 * @typedef {object} Step
 * @property {string} visit
 * @property {number} hop
 * @property {string[]} urlKeys Its URL keys, which identify it after Back or Forward.
 * @property {number} seconds Attended time.
 * @property {number} reported The value of `seconds` at the last `attended` event.
 * @property {number | null} depth
 * @property {boolean} shown Whether its tab currently shows it.
 * @typedef {object} PendingStep An uncommitted navigation that will be a step of `visit`.
 * @property {string} visit
 * @property {string | null} href The opened link; null for a link on the trail.
 * @property {string | null} redirectHost The host of a redirecting page that may come first.
 * @property {string} [listedUrl] The result's URL as listed.
 * @property {string} [redirectUrl] A different URL that the tab has requested since.
 * @typedef {{steps: Step[], pendingStep: PendingStep | null}} Trail
 */

const state = createPersistedValue("session", "trails", {
  visits: /** @type {Record<string, Visit>} */ ({}),
  tabs: /** @type {Record<number, Trail>} */ ({}),
});

export const saveTrails = state.save;
export const hasTrails = () => Object.keys(state.value.tabs).length > 0;

/** @param {number} tabId @returns {Trail | undefined} */
export const getTrail = (tabId) => state.value.tabs[tabId];

/** @param {number} tabId */
export function getOrCreateTrail(tabId) {
  state.value.tabs[tabId] ??= { steps: [], pendingStep: null };
  return state.value.tabs[tabId];
}

/** @param {number} tabId */
export function endTrail(tabId) {
  delete state.value.tabs[tabId];
}

export function endAllTrails() {
  state.value = { visits: {}, tabs: {} };
}

/**
 * Returns the visit with this `id`, or null if it has timed out or recording is paused.
 * @param {string} id
 */
export function getActiveVisit(id) {
  const visit = state.value.visits[id];
  if (visit && Date.now() - visit.activeAt < VISIT_TIMEOUT_MS && mayRecord(getSettings(), visit))
    return visit;
  delete state.value.visits[id];
  return null;
}

/** @param {number} tabId */
export function getShownStep(tabId) {
  const step = getTrail(tabId)?.steps.find(({ shown }) => shown);
  return step && getActiveVisit(step.visit) ? step : null;
}

/** @param {number} tabId @param {Step | null | undefined} shown */
export function setShownStep(tabId, shown) {
  for (const step of getTrail(tabId)?.steps ?? []) step.shown = step === shown;
}

/**
 * Starts a visit, records its `open` event, and returns its id.
 * @param {Opening} opening @param {string} site @param {number} at
 */
export function openVisit({ page, url, title, rank, how, block, host_only }, site, at) {
  Object.keys(state.value.visits).forEach(getActiveVisit);
  const visit = createId();
  state.value.visits[visit] = { page, site, hops: 0, activeAt: at };
  enqueueEvents([
    { type: "open", at: at / 1000, page, visit, url, title, rank, how, block, host_only },
  ]);
  return visit;
}

/**
 * Records a `landed` event for `step`, if the settings allow `rawUrl`. Returns whether they do.
 * @param {Step} step @param {string} rawUrl @param {number} at
 */
export function recordLanding(step, rawUrl, at) {
  const visit = getActiveVisit(step.visit);
  const scrubbedUrl = scrubUrl(rawUrl);
  if (!visit || !scrubbedUrl || !mayRecord(getSettings(), { url: scrubbedUrl })) return false;
  const url = step.hop ? new URL(scrubbedUrl).origin : scrubbedUrl;
  enqueueEvents([
    { type: "landed", at: at / 1000, page: visit.page, visit: step.visit, url, hop: step.hop },
  ]);
  return true;
}

/**
 * Appends a step of visit `id` to the tab's trail. Returns null if the visit has ended, has reached
 * the hop limit, or may not record `rawUrl`.
 * @param {number} tabId @param {string} id @param {string} rawUrl @param {number} at
 */
export function addStep(tabId, id, rawUrl, at) {
  const visit = getActiveVisit(id);
  if (!visit || visit.hops > PROTOCOL.maxHops) return null;
  /** @type {Step} */
  const step = {
    visit: id,
    hop: visit.hops,
    urlKeys: [],
    seconds: 0,
    reported: 0,
    depth: null,
    shown: false,
  };
  if (!recordLanding(step, rawUrl, at)) return null;
  visit.hops += 1;
  const trail = getOrCreateTrail(tabId);
  trail.steps = [...trail.steps, step].slice(-MAX_STEPS);
  return step;
}
