// Scroll depth on the pages of a trail, where the user has granted the optional permission.

import { getShownStep } from "./trails.js";

/** @param {number} tabId */
export async function measureScroll(tabId) {
  // The permission for one enabled site would allow the script, but is no consent to this.
  if (!(await chrome.permissions.contains({ origins: ["http://*/*", "https://*/*"] }))) return;
  chrome.scripting
    .executeScript({ target: { tabId }, files: ["/bundles/scroll.js"] })
    // The page allows no scripts (a PDF).
    .catch(() => {});
}

/**
 * Stores `depth` (0 to 1) on the tab's shown step. Returns whether the page should keep measuring.
 * @param {number} tabId @param {number} depth
 */
export function recordScrollDepth(tabId, depth) {
  const step = getShownStep(tabId);
  if (step) step.depth = Math.min(1, Math.max(step.depth ?? 0, depth));
  return step !== null;
}
