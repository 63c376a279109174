// Injected into the pages of a trail, only with the optional permission. Reports the maximum scroll
// depth, and reads nothing else.

const REPORT_DELAY_MS = 250;
// A page restored from the back/forward cache gets this script again.
const scope = /** @type {{scrollAbortController?: AbortController}} */ (globalThis);
scope.scrollAbortController?.abort();
const abortController = new AbortController();
scope.scrollAbortController = abortController;
let maxDepth = 0;
let timer = 0;

/** @param {Element | null} scroller */
const getScrollDepth = (scroller) =>
  scroller?.scrollHeight ? (scroller.scrollTop + scroller.clientHeight) / scroller.scrollHeight : 0;

const reportDepth = async () => {
  timer = 0;
  try {
    if (await chrome.runtime.sendMessage({ kind: "scrolled", depth: maxDepth })) return;
  } catch {
    // The extension was updated or removed since the page loaded.
  }
  abortController.abort();
};

/** @param {Event} [event] */
const measureDepth = (event) => {
  // Some sites scroll a panel instead of the page. A small one is a menu or a code box.
  const panel = event?.target instanceof Element ? event.target : null;
  if (panel && (panel.clientHeight < innerHeight / 2 || panel.clientWidth < innerWidth / 2)) return;
  const depth = getScrollDepth(panel ?? document.scrollingElement);
  // A page that seems to fit may scroll a panel, or may not have been filled yet.
  if (depth <= maxDepth || (!event && depth >= 1)) return;
  maxDepth = Math.round(depth * 1000) / 1000;
  if (!timer) timer = setTimeout(reportDepth, REPORT_DELAY_MS);
};

addEventListener("scroll", measureDepth, {
  capture: true,
  passive: true,
  signal: abortController.signal,
});
measureDepth();

export {};
