/**
 * Calls `callback` now, or when a prerendered document is activated: it may never be shown.
 * @param {() => void} callback
 */
export function runWhenActivated(callback) {
  if ("prerendering" in document && document.prerendering) {
    document.addEventListener("prerenderingchange", callback, { once: true });
  } else {
    callback();
  }
}
