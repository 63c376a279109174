// Observes a document as it streams in, grows and navigates, and creates one page view per result
// list. Everything specific to a site is in its adapter.

import { background } from "../background-client.js";
import { isParsed, OPENING_EVENT_TYPES } from "../dom.js";
import { reportClick } from "../features/result-clicks.js";
import { HintRequest } from "../ranking/hint-request.js";
import { PageView } from "../view/page-view.js";
import { ScanScheduler } from "./scan-scheduler.js";

/** @import { VisibilityMask } from "../ranking/visibility-mask.js" */

/** @template Route */
export class NavigationController {
  /** @type {PageView | null} */
  view = null;
  /** @type {PageView | null} The last view to end. Its order stays until the next list appears. */
  previousView = null;
  /** @type {Route | null} */
  route;
  /** @type {(() => void)[]} Called on a route change, before the current view ends. */
  beforeNavigateListeners = [];
  /** @type {(hint: Protocol.RankingHint) => void} Called with the hint of the current route. */
  onHintLoad = () => {};
  #adapter;
  #probe;
  #scheduler;
  #hint = new HintRequest(null, () => {});
  #href = location.href;
  #isHistoryTraversal = false;
  #observer = new MutationObserver((records) => this.#handleMutations(records));
  #isObserving = false;
  #timedOut = false;
  #loadTimer = 0;
  #readTimer = 0;

  /** @param {SiteAdapter<Route>} adapter @param {PageProbe<Route>} probe */
  constructor(adapter, probe) {
    this.#adapter = adapter;
    this.#probe = probe;
    this.#scheduler = new ScanScheduler(
      (forced, listMask) => {
        if (!this.#scanPage(forced, listMask)) listMask?.release();
      },
      probe,
      adapter.scansPerFrame,
    );
    this.route = adapter.getRoute();
  }

  /** @param {boolean} [isHistoryTraversal] The document was loaded by Back or Forward. */
  start(isHistoryTraversal = false) {
    const adapter = this.#adapter;
    this.#isHistoryTraversal = isHistoryTraversal;
    this.#requestHint();
    for (const type of OPENING_EVENT_TYPES) {
      addEventListener(type, (event) => this.#handleEarlyClick(event), true);
    }
    this.#observeDocument();
    addEventListener("popstate", () => this.#handlePopState(), true);
    background.addListener(({ kind }) => (kind === "describe" ? this.#describePage() : undefined));
    if (!adapter.timeoutStartsAtLoad) this.#startLoadTimer();
    const handleLoad = () => {
      // The parser's last mutations would cause a second scan while the results are masked.
      const records = this.#observer.takeRecords();
      this.#observeDocument();
      if (adapter.timeoutStartsAtLoad) this.#startLoadTimer();
      const isRead = this.view?.list.entries.size && !this.#readTimer;
      if (isRead && !adapter.shouldScan(records, false)) this.#scheduler.scanAfterPaint(true);
      else this.requestScan(true);
    };
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", handleLoad);
    else handleLoad();
  }

  /**
   * Scans the page: before the next frame if the list may change, and otherwise after it.
   * @param {boolean} [forced] Read the results that have arrived, without waiting for more.
   */
  requestScan(forced = false) {
    const mayHideCopies = this.#hint.value?.demotes_copies && this.#scheduler.isListUnseen;
    if (mayHideCopies && this.#probe.hasRepeatedSnippet?.()) this.#hint.invalidate();
    // The previous view's order must be removed before the site's reused elements are painted.
    const isPassive =
      !this.#probe.reordersLists ||
      (this.#hint.isEmpty && !this.previousView?.ranking.hasChangedList);
    if (isPassive) this.#scheduler.scanAfterPaint(forced);
    else this.#scheduler.scanBeforePaint(forced, this.#hint.value === null);
  }

  /**
   * Passes the list to the current view, which is created if necessary.
   * @param {ExtractedResult[]} results
   * @param {PageStatus} status
   */
  readList(results, status) {
    if (!this.route) return;
    const view = this.#ensureView(this.route);
    this.#adapter.onRead?.(results, this.route);
    view?.readList(results, status, status === "results" ? this.#extractSignals : undefined);
  }

  #extractSignals = () => this.#adapter.extractSignals?.() ?? [];

  #observeDocument() {
    const attributeFilter = this.#adapter.observedAttributes;
    this.#observer.observe(document, { childList: true, subtree: true, attributeFilter });
    this.#isObserving = true;
  }

  /** Polls for the first list instead: a record of every parsed node slows the parser. */
  #suspendObserver() {
    this.#observer.disconnect();
    this.#isObserving = false;
    const checkForList = () => {
      if (this.#isObserving) return;
      if (!this.#probe.findListElements?.().length) return void requestAnimationFrame(checkForList);
      this.#observeDocument();
      this.requestScan();
      this.#scheduler.markListSeen();
    };
    requestAnimationFrame(checkForList);
  }

  #requestHint() {
    // After Back or Forward, a snapshot decides the order.
    const { route, previousView } = this;
    const isPredictable = route && this.#probe.reordersLists && !this.#isHistoryTraversal;
    const page = isPredictable ? this.#probe.getExpectedPage(route, previousView) : null;
    const hint = new HintRequest(page, () => {
      if (hint !== this.#hint) return;
      if (hint.value) this.onHintLoad(hint.value);
      if (hint.isEmpty) this.view?.ranking.takePendingMask()?.release();
      if (this.#scheduler.hasPendingScan) this.requestScan();
      const isBeforeList = document.readyState === "loading" && this.#scheduler.isListUnseen;
      if (hint.isEmpty && isBeforeList && this.#probe.findListElements) this.#suspendObserver();
    });
    this.#hint = hint;
  }

  /** Runs a deferred scan, since the click may unload the page. @param {PointerEvent} event */
  #handleEarlyClick(event) {
    const viewBeforeScan = this.view;
    if (!this.#isObserving) this.requestScan();
    this.#scheduler.flushScan();
    // A listener that is added during dispatch does not receive the event.
    if (this.view && this.view !== viewBeforeScan) reportClick(this.view, event);
  }

  #handlePopState() {
    if (this.#detectNavigation(true)) this.requestScan();
    // An earlier listener of the site has mutated the page, which revealed the new route.
    else if (!this.view) this.#isHistoryTraversal = true;
  }

  /** @param {MutationRecord[]} records */
  #handleMutations(records) {
    if (this.#detectNavigation(false)) return this.requestScan();
    if (!this.route || this.view?.ranking.areOwnMutations(records)) return;
    if (this.#scheduler.isScheduled) return;
    const isPending = this.view?.status !== "results" || this.#readTimer !== 0;
    if (this.#adapter.shouldScan(records, isPending)) this.requestScan();
  }

  /**
   * Ends the view if the route has changed, and returns whether it has.
   * @param {boolean} isHistoryTraversal
   */
  #detectNavigation(isHistoryTraversal) {
    if (location.href === this.#href) return false;
    this.#href = location.href;
    const route = this.#adapter.getRoute();
    if (JSON.stringify(route) === JSON.stringify(this.route)) return false;
    for (const listener of this.beforeNavigateListeners) listener();
    this.#endView();
    this.route = route;
    this.#isHistoryTraversal = isHistoryTraversal;
    this.#requestHint();
    this.#startLoadTimer();
    return true;
  }

  /**
   * @param {boolean} [forced] Read the results that have arrived, without waiting for more.
   * @param {VisibilityMask | null} [listMask] Covers the whole list.
   * @returns {boolean | undefined} True if a view took over `listMask`.
   */
  #scanPage(forced = false, listMask = null) {
    if (this.#detectNavigation(false)) return void this.requestScan();
    const { route } = this;
    if (!route) return;
    const adapter = this.#adapter;
    const state = { forced, timedOut: this.#timedOut, hasResults: this.view?.status === "results" };
    let results = adapter.extractResults(route);
    if (results.length && adapter.isUnchanged?.(results)) return;
    // A site can replace the list without changing the URL, as YouTube's filter chips do.
    if (this.view && !this.view.list.isSameList(results)) this.#endView();
    const isStale = adapter.isStale(results, state);
    if (isStale && !state.timedOut) return;
    if (!results.length) {
      const status = state.hasResults ? null : adapter.getEmptyStatus(route, state);
      if (status && status !== this.view?.status) this.readList([], status);
      return;
    }
    // Restoring the site's order can move elements that the new list reuses.
    if (this.previousView?.dispose()) results = adapter.extractResults(route);
    const view = this.#ensureView(route);
    this.#scheduler.markListSeen();
    if (!isStale) view?.prepareList(results, this.#extractSignals, listMask);
    this.#scheduleRead(
      results,
      adapter.getReadDelay({ ...state, hasResults: view?.status === "results" }),
    );
    return view !== null && !isStale;
  }

  /** @param {ExtractedResult[]} results @param {number | null} delayMs */
  #scheduleRead(results, delayMs) {
    if (delayMs === 0) {
      this.#cancelReadTimer();
      const parsedResults = results.filter(({ card }) => isParsed(card));
      if (parsedResults.length) this.readList(parsedResults, "results");
    } else if (delayMs !== null) {
      this.#readTimer ||= setTimeout(() => {
        this.#readTimer = 0;
        this.#scheduler.scanNow(true);
      }, delayMs);
    }
  }

  #cancelReadTimer() {
    clearTimeout(this.#readTimer);
    this.#readTimer = 0;
  }

  #startLoadTimer() {
    this.#timedOut = false;
    clearTimeout(this.#loadTimer);
    this.#loadTimer = setTimeout(() => {
      this.#timedOut = true;
      this.#scheduler.scanNow(false);
    }, this.#adapter.loadTimeoutMs);
  }

  /** @param {Route} route */
  #ensureView(route) {
    if (this.view) return this.view;
    this.previousView?.dispose();
    const options = this.#adapter.getViewOptions(route, this.previousView);
    if (!options) return null;
    this.view = new PageView(options, this.#isHistoryTraversal, this.#hint);
    this.#isHistoryTraversal = false;
    return this.view;
  }

  #endView() {
    const { view } = this;
    this.#cancelReadTimer();
    view?.end();
    this.#adapter.onListEnd?.(view);
    this.previousView = view ?? this.previousView;
    this.view = null;
  }

  /** @returns {Description} */
  #describePage() {
    const { view } = this;
    const { id, name } = this.#adapter.site;
    const status = view && !view.isRecordable ? "off" : (view?.status ?? null);
    const hasStaleRules = view?.options.getListFields?.().reader === "fallback";
    return { site: id, name, page: view?.status ? view.id : null, status, hasStaleRules };
  }
}
