// DOM helpers shared by the readers.

/**
 * Whether the parser has reached the end of `node`, in a document that may still be streaming.
 * @param {Node} node
 * @returns {boolean}
 */
export function isParsed(node) {
  if (document.readyState !== "loading") return true;
  if (node === document.body || !node.parentNode) return false;
  return node.nextSibling !== null || isParsed(node.parentNode);
}

/**
 * Returns one selector that matches any of `selectors`. `:is` skips those that fail to parse.
 * @param {string[]} selectors
 */
export function joinSelectors(selectors) {
  return `:is(${selectors.join(", ")})`;
}

/**
 * Returns the match in `root` of the earliest of `selectors` that has one, or null.
 * @param {ParentNode} root
 * @param {string[]} selectors
 */
export function queryPreferred(root, selectors) {
  for (const selector of selectors) {
    const element = root.querySelector(joinSelectors([selector]));
    if (element) return element;
  }
  return null;
}

/**
 * Calls `callback` after the next frame is painted. A hidden tab has no frames, so there it is
 * called in a later task.
 * @param {() => void} callback
 */
export function runAfterPaint(callback) {
  if (document.hidden) return void setTimeout(callback);
  const scheduleCallback = () => {
    cancelAnimationFrame(frameId);
    document.removeEventListener("visibilitychange", scheduleCallback);
    setTimeout(callback);
  };
  const frameId = requestAnimationFrame(scheduleCallback);
  document.addEventListener("visibilitychange", scheduleCallback);
}

/** The events by which a result is opened. */
export const OPENING_EVENT_TYPES = /** @type {const} */ (["click", "auxclick", "contextmenu"]);
