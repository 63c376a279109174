// Decides when the page is scanned, so that reading delays the first paint of a list only if the
// list may change.

import { isParsed, runAfterPaint } from "../dom.js";
import { VisibilityMask } from "../ranking/visibility-mask.js";

export class ScanScheduler {
  /** @type {{forced: boolean} | null} A scan that was requested and has not run. */
  #pendingScan = null;
  #isFrameRequested = false;
  #isAwaitingPaint = false;
  /** @type {VisibilityMask | null} Covers the document's first list until it is scanned. */
  #listMask = null;
  #isFirstList = true;
  #scan;
  #probe;
  #scansPerFrame;

  /**
   * @param {(forced: boolean, listMask: VisibilityMask | null) => void} scan Must release the mask.
   * @param {PageProbe} probe
   * @param {boolean} scansPerFrame
   */
  constructor(scan, probe, scansPerFrame) {
    this.#scan = scan;
    this.#probe = probe;
    this.#scansPerFrame = scansPerFrame;
  }

  /** Whether a scan will run at the next frame, so that mutations need no inspection. */
  get isScheduled() {
    return this.#isFrameRequested;
  }

  /** Whether no frame has shown the document's first list. */
  get isListUnseen() {
    return this.#isFirstList;
  }

  get hasPendingScan() {
    return this.#pendingScan !== null;
  }

  /**
   * Scans the page before its new results are painted.
   * @param {boolean} forced
   * @param {boolean} isHintPending
   */
  scanBeforePaint(forced, isHintPending) {
    const pendingScan = this.#addPendingScan(forced);
    if (this.#maskFirstList(pendingScan.forced, isHintPending)) return;
    if (!this.#scansPerFrame || forced) this.flushScan();
    else this.#requestFrame(() => this.flushScan());
  }

  /** Scans the page after the frame that shows its new results. @param {boolean} forced */
  scanAfterPaint(forced) {
    this.#addPendingScan(forced);
    this.#takeListMask()?.release();
    if (this.#isAwaitingPaint) return;
    this.#isAwaitingPaint = true;
    let hasList = true;
    // The parser can add the list between a frame and the scan that follows it.
    requestAnimationFrame(() => {
      const isListShown = this.#probe.findListElements?.().length !== 0;
      hasList = isListShown || document.readyState !== "loading";
      if (isListShown) this.#isFirstList = false;
    });
    runAfterPaint(() => {
      this.#isAwaitingPaint = false;
      if (hasList) this.flushScan();
      else if (this.#probe.findListElements?.().length || document.readyState !== "loading")
        this.scanAfterPaint(false);
    });
  }

  /** @param {boolean} forced */
  scanNow(forced) {
    this.#addPendingScan(forced);
    this.flushScan();
  }

  /** Runs the pending scan, if any, now. */
  flushScan() {
    const pendingScan = this.#pendingScan;
    this.#pendingScan = null;
    if (pendingScan) this.#scan(pendingScan.forced, this.#takeListMask());
  }

  /** Call when the user may see the first list, so that it is not masked as a whole later. */
  markListSeen() {
    this.#isFirstList = false;
  }

  /** @param {boolean} forced */
  #addPendingScan(forced) {
    this.#pendingScan = { forced: forced || Boolean(this.#pendingScan?.forced) };
    return this.#pendingScan;
  }

  #takeListMask() {
    const mask = this.#listMask;
    this.#listMask = null;
    if (mask) this.#isFirstList = false;
    return mask;
  }

  /**
   * Masks the document's first list without reading it. Returns whether the scan can wait, for the
   * rest of the list or for the hint. It waits no longer than the mask lasts.
   * @param {boolean} forced
   * @param {boolean} isHintPending
   */
  #maskFirstList(forced, isHintPending) {
    const elements = this.#isFirstList && this.#probe.findListElements?.();
    if (!elements) return false;
    if (!elements.length) return document.readyState === "loading";
    this.#listMask ??= new VisibilityMask(() => this.#listMask && this.flushScan());
    for (const element of elements) this.#listMask.hideElement(element);
    // A hidden tab has no frames, so its mask would not expire.
    return !document.hidden && (isHintPending || !(forced || elements.every(isParsed)));
  }

  /** @param {() => void} callback */
  #requestFrame(callback) {
    if (this.#isFrameRequested) return;
    this.#isFrameRequested = true;
    const handleFrame = () => {
      this.#isFrameRequested = false;
      callback();
    };
    if (document.hidden) setTimeout(handleFrame);
    else requestAnimationFrame(handleFrame);
  }
}
