// A page view is one result list, from its load or in-page navigation until the next. Returning to
// it, with or without the back/forward cache, continues the same view. This module reads and
// records the list; ranking/ applies advice to it, and features/ adds everything else.

import { createId } from "../../common/ids.js";
import { mayRecord } from "../../common/scrub.js";
import { looksSecret } from "../../common/secrets.js";
import { background, statusLoaded } from "../background-client.js";
import { isParsed, OPENING_EVENT_TYPES, runAfterPaint } from "../dom.js";
import { RankingController } from "../ranking/ranking-controller.js";
import { appendRanks, createRankingState } from "../ranking/ranking-state.js";
import { ExposureTracker } from "./exposure-tracker.js";
import { ResultList } from "./result-list.js";
import { loadSnapshot, restoreSnapshot, saveSnapshot } from "./snapshot.js";

/** @import { HintRequest } from "../ranking/hint-request.js" */
/** @import { VisibilityMask } from "../ranking/visibility-mask.js" */

export class PageView {
  id = createId();
  /** @type {PageStatus | null} Null until the list is first read. */
  status = null;
  list = new ResultList();
  rankingState = createRankingState();
  /** A feature renders the offers in the page, so the control omits them. */
  offersInPage = false;
  #endController = new AbortController();
  #disposeController = new AbortController();
  /** Aborts on navigation. The list stays visible and clickable while the next one loads. */
  endSignal = this.#endController.signal;
  /** Aborts when the next list replaces this one. */
  disposeSignal = this.#disposeController.signal;
  /** @type {{results: ExtractedResult[], getSignals?: () => Signal[]}} May not be read yet. */
  #latestScan = { results: [] };
  /** A view opened during a pause, or before consent, stays unrecorded afterwards. */
  #openedWhileBlocked = false;
  /** @type {(() => void) | null} Records a list that was read before its first paint. */
  #deferredRecording = null;
  #pendingSnapshot;
  #features;

  /**
   * @param {ViewOptions} options
   * @param {boolean} isHistoryTraversal The user arrived by Back or Forward.
   * @param {HintRequest} hint
   */
  constructor(options, isHistoryTraversal, hint) {
    this.options = options;
    this.isHistoryTraversal = isHistoryTraversal;
    const snapshot = isHistoryTraversal ? loadSnapshot(options.snapshotKey) : null;
    this.#pendingSnapshot = statusLoaded.then(() => {
      this.#applySettings();
      return snapshot;
    });
    /** @param {ExposureTotals} totals */
    const reportExposure = (totals) => {
      this.recordEvent({ type: "viewed", ...totals });
      saveSnapshot(this);
    };
    this.exposure = new ExposureTracker(reportExposure, () => this.isRecordable, this.endSignal);
    /** @type {RankingController} */
    this.ranking = new RankingController(this, hint);
    // Before the features' listeners, which report a click on the recorded list.
    for (const type of [...OPENING_EVENT_TYPES, "pagehide"]) {
      addEventListener(type, () => this.#flushRecording(), {
        capture: true,
        signal: this.endSignal,
      });
    }
    /** @type {ViewFeature[]} */
    this.#features = options.features.map((createFeature) => createFeature(this));
    background.addListener((message) => this.#handleMessage(message), this.endSignal);
  }

  /** Whether the user's current settings allow recording this view. */
  get isRecordable() {
    return !this.#openedWhileBlocked && mayRecord(background.status?.settings, this.options.page);
  }

  /** Until the settings arrive, only a click sends events, and the background filters them. */
  get maySend() {
    return background.status ? this.isRecordable : !looksSecret(this.options.page.query ?? "");
  }

  /** @param {{url: string, title?: string, snippet?: string}} result */
  mayRecordResult(result) {
    return !background.status || mayRecord(background.status.settings, result);
  }

  /**
   * Calls `callHook` with each feature, in order.
   * @param {(feature: ViewFeature) => void} callHook
   */
  notifyFeatures(callHook) {
    for (const feature of this.#features) callHook(feature);
  }

  /**
   * Masks the new cards of a list that will be read. Must be called before they are painted.
   * @param {ExtractedResult[]} results
   * @param {() => Signal[]} [getSignals]
   * @param {VisibilityMask | null} [listMask] Already covers `results`.
   */
  prepareList(results, getSignals, listMask = null) {
    this.#latestScan = { results, getSignals };
    this.ranking.maskNewResults(results, listMask);
  }

  /**
   * Records the new entries of `results`, the complete current list, and requests advice on them.
   * @param {ExtractedResult[]} results
   * @param {PageStatus} status
   * @param {() => Signal[]} [getSignals]
   */
  async readList(results, status, getSignals) {
    if (results.length > this.#latestScan.results.length)
      this.#latestScan = { results, getSignals };
    const mask = this.ranking.takePendingMask();
    try {
      const snapshot = await this.#pendingSnapshot;
      if (this.endSignal.aborted || !this.isRecordable) return;
      this.#flushRecording();
      const restored =
        snapshot !== null && !this.status && restoreSnapshot(this, snapshot, results);
      const newResults = this.#updateList(results);
      const isDecided = mask && newResults.length && !this.ranking.applyHint(newResults, mask);
      this.ranking.renderList(restored);
      if (restored) this.notifyFeatures((feature) => feature.onListRecorded?.());
      if (isDecided) {
        mask.release();
        await this.#deferRecording(() => this.#recordList(newResults, status, getSignals));
      } else if (newResults.length || status !== this.status) {
        if (!background.status?.connected) mask?.release();
        await this.#recordList(newResults, status, getSignals, mask);
      }
    } finally {
      mask?.release();
    }
    if (!this.endSignal.aborted) this.notifyFeatures((feature) => feature.onRead?.());
  }

  /**
   * Reads the list synchronously if `event` is in an unread card, since the document may unload
   * before `readList` runs. Returns that card's entry.
   * @param {Event} event
   */
  readClickedList(event) {
    const { results, getSignals } = this.#latestScan;
    const path = event.composedPath();
    const isClicked = (/** @type {ExtractedResult} */ { card }) => path.includes(card);
    if (this.endSignal.aborted || !this.maySend || !results.some(isClicked)) return undefined;
    const readable = results.filter((item) => isParsed(item.card) || isClicked(item));
    this.#recordList(this.#updateList(readable), "results", getSignals);
    return this.list.findEntry(event);
  }

  /** @param {EventPayload} event */
  recordEvent(event) {
    if (this.status) this.#sendEvents("record", [event]);
  }

  /**
   * Records `events` and applies the resulting advice.
   * @param {EventPayload[]} events
   * @param {VisibilityMask | null} [mask] Covers the cards that the user has not seen.
   */
  async requestAdvice(events, mask) {
    const advice = await this.#sendEvents("advise", events);
    if (this.endSignal.aborted) return;
    if (advice) this.ranking.applyAdvice(advice, mask);
    else this.ranking.handleMissingAdvice();
  }

  /** Stops measuring. The rendered order stays, since the list may remain visible for a while. */
  end() {
    if (this.endSignal.aborted) return;
    this.#flushRecording();
    this.exposure.flushTotals();
    this.ranking.takePendingMask()?.release();
    this.#endController.abort();
  }

  /** Ends the view and restores the site's list. Returns whether elements may have moved. */
  dispose() {
    if (this.disposeSignal.aborted) return false;
    this.end();
    this.#disposeController.abort();
    this.ranking.restoreList();
    return this.options.reorder === "move";
  }

  /**
   * Calls `record` after the next paint, or earlier if the user leaves. Resolves when it has.
   * @param {() => Promise<void>} record
   */
  #deferRecording(record) {
    return new Promise((resolve) => {
      this.#deferredRecording = () => resolve(record());
      runAfterPaint(() => this.#flushRecording());
    });
  }

  #flushRecording() {
    const record = this.#deferredRecording;
    this.#deferredRecording = null;
    record?.();
  }

  #applySettings() {
    const { settings, problem } = background.status ?? {};
    // With neither, the first pairing is in progress and consent is not yet known.
    if (!this.status && (settings || problem)) this.#openedWhileBlocked = !this.isRecordable;
  }

  /** Returns the new results that may be recorded. @param {ExtractedResult[]} results */
  #updateList(results) {
    const { list, rankingState } = this;
    const newResults = list.updateEntries(results).filter((result) => this.mayRecordResult(result));
    appendRanks(
      rankingState,
      newResults.map(({ rank }) => rank),
    );
    this.exposure.observeEntries(
      rankingState.drawn.order.flatMap((rank) => list.entries.get(rank) ?? []),
    );
    return newResults;
  }

  /**
   * @param {Protocol.Result[]} results
   * @param {PageStatus} status
   * @param {() => Signal[]} [getSignals]
   * @param {VisibilityMask | null} [mask]
   */
  async #recordList(results, status, getSignals, mask) {
    const signals = getSignals?.() ?? [];
    /** @type {EventPayload[]} */
    const events = [{ type: "list", status, results, signals, ...this.options.getListFields?.() }];
    if (!this.status) events.unshift({ type: "page", ...this.options.page });
    this.status = status;
    await this.requestAdvice(events, mask);
    this.notifyFeatures((feature) => feature.onListRecorded?.());
  }

  /** @param {ToTab} message */
  #handleMessage(message) {
    if (message.kind === "daemon") this.ranking.handleDaemonMessage(message.message);
    if (message.kind !== "status") return;
    this.#applySettings();
    this.notifyFeatures((feature) => feature.onStateChange?.());
  }

  /** @param {"record" | "advise"} kind @param {EventPayload[]} payloads */
  #sendEvents(kind, payloads) {
    const commonFields = { at: Date.now() / 1000, page: this.id };
    const events = payloads.map((payload) => ({ ...payload, ...commonFields }));
    return this.maySend ? background.sendMessage({ kind, events }) : null;
  }
}
