// The visibility masks of one page view. A result is masked at most once, however long it waits to
// be read: a second mask would hide what the user has seen.

import { getResultKey } from "../view/result-list.js";
import { VisibilityMask } from "./visibility-mask.js";

export class MaskRegistry {
  /** @type {VisibilityMask | null} Covers the cards added since the list was last read. */
  #pendingMask = null;
  /** @type {Map<string, VisibilityMask | null>} */
  #masksByResult = new Map();

  /**
   * @param {ExtractedResult[]} results
   * @param {boolean} mayReorder If false, no new mask is created for `results`, now or later.
   * @param {VisibilityMask | null} listMask Covers, or covered until it expired, all `results`.
   */
  maskResults(results, mayReorder, listMask) {
    this.#pendingMask ??= listMask;
    if (!mayReorder) listMask?.release();
    for (const { card, result } of results) {
      const key = getResultKey(result);
      if (!this.#masksByResult.has(key)) {
        if (mayReorder) this.#pendingMask ??= new VisibilityMask();
        this.#masksByResult.set(key, this.#pendingMask);
      }
      this.#masksByResult.get(key)?.hideElement(card);
    }
  }

  /** Returns the pending mask, which the caller must release. Later cards get a new one. */
  takePendingMask() {
    const mask = this.#pendingMask;
    this.#pendingMask = null;
    return mask;
  }
}
