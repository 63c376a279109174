// Generated from extension/content by `npm run build`. Do not edit.
"use strict";
(() => {
  // content/trail/scroll.js
  var REPORT_DELAY_MS = 250;
  var scope = (
    /** @type {{scrollAbortController?: AbortController}} */
    globalThis
  );
  scope.scrollAbortController?.abort();
  var abortController = new AbortController();
  scope.scrollAbortController = abortController;
  var maxDepth = 0;
  var timer = 0;
  var getScrollDepth = (scroller) => scroller?.scrollHeight ? (scroller.scrollTop + scroller.clientHeight) / scroller.scrollHeight : 0;
  var reportDepth = async () => {
    timer = 0;
    try {
      if (await chrome.runtime.sendMessage({ kind: "scrolled", depth: maxDepth })) return;
    } catch {
    }
    abortController.abort();
  };
  var measureDepth = (event) => {
    const panel = event?.target instanceof Element ? event.target : null;
    if (panel && (panel.clientHeight < innerHeight / 2 || panel.clientWidth < innerWidth / 2)) return;
    const depth = getScrollDepth(panel ?? document.scrollingElement);
    if (depth <= maxDepth || !event && depth >= 1) return;
    maxDepth = Math.round(depth * 1e3) / 1e3;
    if (!timer) timer = setTimeout(reportDepth, REPORT_DELAY_MS);
  };
  addEventListener("scroll", measureDepth, {
    capture: true,
    passive: true,
    signal: abortController.signal
  });
  measureDepth();
})();
