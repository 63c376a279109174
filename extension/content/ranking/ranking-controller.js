// Masks a view's new results while advice is pending, and applies the advice without moving
// anything that the user has seen.

import { background } from "../background-client.js";
import { saveSnapshot } from "../view/snapshot.js";
import { ListRenderer } from "./list-renderer.js";
import { MaskRegistry } from "./mask-registry.js";
import { evaluateHint } from "./ranking-hint.js";
import { findChangedRanks, getOriginalLayout, mergeAdvice, mergeLayouts } from "./ranking-state.js";

/** @import { HintRequest } from "./hint-request.js" */
/** @import { VisibilityMask } from "./visibility-mask.js" */

export class RankingController {
  #masks = new MaskRegistry();
  #renderer;
  #view;
  #hint;

  /** @param {PageView} view @param {HintRequest} hint */
  constructor(view, hint) {
    this.#view = view;
    this.#hint = hint;
    this.#renderer = new ListRenderer(view.list, view.options);
  }

  /** Whether the document shows a layout other than the site's. */
  get hasChangedList() {
    const { rankingState, disposeSignal } = this.#view;
    const { drawn } = rankingState;
    return !disposeSignal.aborted && findChangedRanks(drawn, getOriginalLayout(drawn)).length > 0;
  }

  /**
   * Whether `records` only move the list's cards, as rendering does.
   * @param {MutationRecord[]} records
   */
  areOwnMutations(records) {
    const { list, options } = this.#view;
    if (options.reorder !== "move") return false;
    /** @type {Set<Node>} */
    const cards = new Set(list.getCards([...list.entries.keys()]));
    /** @param {Node} node */
    const isOwnNode = (node) => node.nodeType === Node.COMMENT_NODE || cards.has(node);
    return records.every(
      ({ type, addedNodes, removedNodes }) =>
        type === "childList" && [...addedNodes, ...removedNodes].every(isOwnNode),
    );
  }

  /**
   * Masks those of `results` that are not yet in the view's list.
   * @param {ExtractedResult[]} results
   * @param {VisibilityMask | null} listMask Already covers `results`.
   */
  maskNewResults(results, listMask) {
    const { list } = this.#view;
    const ranks = list.findRanks(results);
    const unread = results.filter((_, index) => !list.entries.has(ranks[index] ?? 0));
    this.#masks.maskResults(unread, this.#mayReorder(), listMask);
  }

  /**
   * Draws the hint's layout if `newResults` are the whole list and `mask` hides them. Returns
   * whether they must stay masked until advice arrives.
   * @param {Protocol.Result[]} newResults
   * @param {VisibilityMask} mask
   */
  applyHint(newResults, mask) {
    const { rankingState: state, list, status } = this.#view;
    if (!this.#hint.value) return true;
    const { layout, needsAdvice } = evaluateHint(this.#hint.value, newResults);
    if (!findChangedRanks(layout, getOriginalLayout(layout)).length) return needsAdvice;
    if (status || !list.getCards(layout.order).every((card) => mask.isHiding(card))) return true;
    state.drawn = mergeLayouts(state.drawn, layout);
    return needsAdvice;
  }

  /** Records a layout that a hint drew, for which no advice arrived. */
  handleMissingAdvice() {
    if (!this.#view.rankingState.intent && this.hasChangedList)
      this.#commitLayout("applied", false);
    else this.#view.notifyFeatures((feature) => feature.onStateChange?.());
  }

  /** Returns the mask of the cards added since the last read. The caller must release it. */
  takePendingMask() {
    return this.#masks.takePendingMask();
  }

  /**
   * @param {Protocol.Advice} advice
   * @param {VisibilityMask | null} [mask] Covers the cards that the user has not seen.
   */
  applyAdvice(advice, mask) {
    const { rankingState: state, list, exposure, options } = this.#view;
    mergeAdvice(state, advice);
    if (advice.asked) state.undone = false;
    const isUnexpected = this.#hint.isEmpty && findChangedRanks(state.advised, state.drawn).length;
    if (advice.asked || isUnexpected) this.#hint.invalidate();
    /** @param {number} rank */
    const isUnseen = (rank) =>
      list.getCards([rank]).every((card) => mask?.isHiding(card) || !exposure.hasReached(card));
    /** @param {number} rank */
    const isMasked = (rank) => list.getCards([rank]).some((card) => mask?.isHiding(card));
    if (options.reorder !== "offer" && !state.undone) {
      if (advice.asked || findChangedRanks(state.advised, state.drawn).every(isUnseen)) {
        state.drawn = { ...state.advised };
      } else {
        // Appended results can still be reordered among themselves.
        const order = advice.order.filter(isMasked);
        state.drawn = mergeLayouts(state.drawn, { order, hidden: state.advised.hidden });
        // Hiding a card that the user has not reached moves nothing that they have seen.
        const unseenRanks = state.advised.hidden.filter(isUnseen);
        state.drawn.hidden = [...new Set([...state.drawn.hidden, ...unseenRanks])];
      }
    }
    const mayShift = advice.asked || state.drawn.order.slice(0, 1).every(isUnseen);
    const isDeferred = findChangedRanks(state.advised, state.drawn).length > 0;
    this.#commitLayout(isDeferred ? "offered" : "applied", mayShift);
  }

  /** Applies the user's choice of the advised or the original order. @param {boolean} useAdvised */
  selectOrder(useAdvised) {
    const state = this.#view.rankingState;
    state.undone = !useAdvised;
    state.drawn = useAdvised ? { ...state.advised } : getOriginalLayout(state.drawn);
    this.#commitLayout(useAdvised ? "applied" : "undone", true);
  }

  /** Displays the hidden results, dimmed, or hides them again. @param {boolean} revealed */
  setRevealed(revealed) {
    this.#view.rankingState.revealed = revealed;
    this.renderList(false);
    saveSnapshot(this.#view);
  }

  /** @param {Protocol.DaemonMessage} message */
  handleDaemonMessage(message) {
    const view = this.#view;
    const state = view.rankingState;
    if (message.type === "forgotten") {
      Object.assign(state, { reasons: {}, offers: [], opened: [] });
      this.renderList(false);
    } else if (message.type === "advice" && message.page === view.id) {
      this.applyAdvice(message);
    } else if (message.type === "verdict" && message.page === view.id) {
      state.corrected = message.corrected ?? false;
      // Only advice says whether the view is blind, so a verdict alone must not show the control.
      state.intent &&= message.intent;
      view.notifyFeatures((feature) => feature.onStateChange?.());
    }
  }

  /** @param {boolean} mayShift Whether features may shift the list to make room. */
  renderList(mayShift) {
    const view = this.#view;
    const { drawn, blind, opened, revealed } = view.rankingState;
    this.#renderer.renderLayout(drawn, blind ? [] : opened, revealed);
    view.notifyFeatures((feature) => feature.onRender?.(mayShift));
    view.notifyFeatures((feature) => feature.onStateChange?.());
  }

  restoreList() {
    this.#renderer.restoreOriginal(this.#view.rankingState.drawn);
  }

  /** Whether advice or a snapshot may arrive. True while the status is unknown. */
  #mayReorder() {
    const { status } = background;
    const view = this.#view;
    if (view.options.reorder === "offer" || this.#hint.isEmpty) return false;
    return !status || (view.isRecordable && (status.connected || view.isHistoryTraversal));
  }

  /** @param {Protocol.ListShown["outcome"]} outcome @param {boolean} mayShift */
  #commitLayout(outcome, mayShift) {
    const view = this.#view;
    this.renderList(mayShift);
    view.recordEvent({ type: "shown", outcome, order: view.rankingState.drawn.order });
    saveSnapshot(view);
  }
}
