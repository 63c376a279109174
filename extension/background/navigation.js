// Classifies top-level navigations as steps of a visit. Other navigations are not recorded.

import { getEndpoints } from "../common/enabled-sites.js";
import { addPendingOpening, claimOpening, getUrlKey, isYouTubeUrl } from "./openings.js";
import {
  deleteRecentNavigation,
  findStartedNavigation,
  getSourceTabId,
  recordCommit,
  recordSourceTab,
  recordStart,
} from "./recent-navigations.js";
import { measureScroll } from "./scroll.js";
import { getSettings } from "./settings.js";
import {
  addStep,
  endTrail,
  getOrCreateTrail,
  getShownStep,
  getTrail,
  openVisit,
  recordLanding,
  setShownStep,
} from "./trails.js";

const MAX_URL_KEYS = 10;

/**
 * @typedef {{tabId: number, url: string, transitionType?: string,
 *   transitionQualifiers?: string[]}} Navigation
 */

/** @param {string} url */
const getHost = (url) => URL.parse(url)?.hostname.replace(/^(www|m)\./, "") ?? null;

/** @param {string} url */
const isHttpUrl = (url) => /^https?:/.test(url);

/** @param {Navigation} navigation @param {string} qualifier */
const hasQualifier = (navigation, qualifier) =>
  navigation.transitionQualifiers?.includes(qualifier);

/** @param {Navigation} navigation @param {number} at @param {number} [sourceTabId] */
function openVisitIfPending({ tabId, url }, at, sourceTabId) {
  const pending = claimOpening(url, at, sourceTabId);
  if (!pending) return false;
  const { opening, site } = pending;
  const redirectHost = getHost(url) === getHost(opening.url) ? null : getHost(url);
  const visit = openVisit(opening, site, at);
  getOrCreateTrail(tabId).pendingStep = { visit, href: url, redirectHost, listedUrl: opening.url };
  deleteRecentNavigation(tabId);
  return true;
}

/** @param {Navigation} navigation @param {import("./trails.js").Step | null | undefined} step */
function enterStep({ tabId, url }, step) {
  setShownStep(tabId, step);
  if (!step) return;
  const otherKeys = step.urlKeys.filter((key) => key !== getUrlKey(url));
  step.urlKeys = [...otherKeys, getUrlKey(url)].slice(-MAX_URL_KEYS);
  measureScroll(tabId);
}

/** @param {Navigation} navigation */
const findStepByUrl = ({ tabId, url }) =>
  getTrail(tabId)?.steps.findLast(({ urlKeys }) => urlKeys.includes(getUrlKey(url)));

/** @param {Opening} opening @param {number} sourceTabId @param {number} at */
export function handleOpening(opening, sourceTabId, at) {
  addPendingOpening(opening, sourceTabId, at);
  const started = findStartedNavigation(opening, sourceTabId, at);
  if (!started || !openVisitIfPending({ tabId: started.tabId, url: started.url }, at, sourceTabId))
    return;
  if (started.redirectUrl) handleStart({ tabId: started.tabId, url: started.redirectUrl }, at);
  if (started.commit) handleCommit(started.commit, at);
}

/** @param {{tabId: number, sourceTabId: number}} details */
export function handleTabCreated({ tabId, sourceTabId }) {
  recordSourceTab(tabId, sourceTabId);
  const visit = getShownStep(sourceTabId)?.visit;
  if (visit) getOrCreateTrail(tabId).pendingStep ??= { visit, href: null, redirectHost: null };
}

/** @param {Navigation} navigation @param {number} at */
export function handleStart(navigation, at) {
  const { tabId, url } = navigation;
  const trail = getTrail(tabId);
  if (!isHttpUrl(url) || trail?.pendingStep?.href === url) return;
  if (trail?.pendingStep?.redirectHost && trail.pendingStep.listedUrl === url) return;
  if (trail?.pendingStep?.href) {
    // Either the opening never committed (a download), or Firefox is reporting it again at the end
    // of a redirect. `handleCommit` distinguishes the two.
    const { redirectUrl = url } = trail.pendingStep;
    trail.pendingStep = redirectUrl === url ? { ...trail.pendingStep, redirectUrl } : null;
  }
  if (!openVisitIfPending(navigation, at, getSourceTabId(tabId) ?? tabId))
    recordStart(tabId, url, at);
}

/** @param {Navigation} navigation @param {number} at */
export function handleCommit(navigation, at) {
  const { tabId, url, transitionType } = navigation;
  if (url === "about:blank" && !getShownStep(tabId)) return;
  const isTraversal = hasQualifier(navigation, "forward_back");
  const redirectUrl = getTrail(tabId)?.pendingStep?.redirectUrl;
  const redirected = redirectUrl === url && hasQualifier(navigation, "server_redirect");
  if (redirectUrl && !redirected) getOrCreateTrail(tabId).pendingStep = null;
  // A prerendered page is shown without being requested again.
  if (!isTraversal && !getTrail(tabId)?.pendingStep?.href) openVisitIfPending(navigation, at);
  if (isTraversal) deleteRecentNavigation(tabId);
  else recordCommit(navigation, at);
  const trail = getTrail(tabId);
  if (!trail) return;
  const { pendingStep } = trail;
  const step = getShownStep(tabId);
  trail.pendingStep = null;
  if (isTraversal) return enterStep(navigation, findStepByUrl(navigation));
  if (transitionType === "reload") return enterStep(navigation, step);
  const isLinkClick = transitionType === "link" && !hasQualifier(navigation, "from_address_bar");
  if (
    pendingStep?.href &&
    pendingStep.redirectHost === getHost(url) &&
    getUrlKey(pendingStep.href) === getUrlKey(url)
  ) {
    trail.pendingStep = { visit: pendingStep.visit, href: null, redirectHost: null };
    return enterStep(navigation, null);
  }
  if (pendingStep && (pendingStep.href || isLinkClick)) {
    deleteRecentNavigation(tabId);
    return enterStep(navigation, addStep(tabId, pendingStep.visit, url, at));
  }
  if (!isLinkClick) return endTrail(tabId);
  if (!step) return enterStep(navigation, null);
  if (hasQualifier(navigation, "client_redirect")) {
    return enterStep(navigation, recordLanding(step, url, at) ? step : null);
  }
  enterStep(navigation, addStep(tabId, step.visit, url, at));
}

/**
 * Whether an in-page navigation from `step` to `url` shows another page. YouTube opens every video
 * this way, and an enabled site may open its results so, or only rewrite its query string.
 * @param {string} url @param {import("./trails.js").Step | null} step
 */
function isInPageLoad(url, step) {
  if (isYouTubeUrl(url)) return true;
  const { origin, pathname } = new URL(url);
  const previousPath = URL.parse(step?.urlKeys.at(-1) ?? "")?.pathname;
  return getEndpoints(getSettings(), origin).length > 0 && pathname !== previousPath;
}

/**
 * Handles a URL change without a page load. Unless it shows another page, it continues the step.
 * @param {Navigation} navigation @param {number} at
 */
export function handleHistoryUpdate(navigation, at) {
  const { tabId, url } = navigation;
  const step = getShownStep(tabId);
  if (step?.urlKeys.at(-1) === getUrlKey(url)) return;
  if (!isInPageLoad(url, step)) return step ? enterStep(navigation, step) : undefined;
  if (hasQualifier(navigation, "forward_back"))
    return enterStep(navigation, findStepByUrl(navigation));
  if (isYouTubeUrl(url)) setShownStep(tabId, null);
  handleCommit({ tabId, url, transitionType: "link" }, at);
}

/**
 * Ends the shown step after a network error: Chromium reports no commit for its error page.
 * @param {{tabId: number, error: string}} details
 */
export function handleError({ tabId, error }) {
  if (/^net::(?!ERR_ABORTED)/.test(error)) setShownStep(tabId, null);
}
