// Measures exposure: the scroll depth, and how long each result was in the viewport. Time counts
// while the tab is visible and attended, until `IDLE_TIMEOUT_MS` after the last input. System sleep
// adds at most two ticks.

import { background } from "../background-client.js";

const TICK_MS = 1000;
const IDLE_TIMEOUT_MS = 120_000;

let tabAttended = true;

background.addListener((message) => {
  if (message.kind !== "attention" || message.attended === tabAttended) return;
  tabAttended = message.attended;
  for (const tracker of ExposureTracker.instances) tracker.handleAttentionChange();
});

export class ExposureTracker {
  /** @type {Set<ExposureTracker>} */
  static instances = new Set();

  /** @type {ExposureTotals} */
  totals = { scroll_depth: 0, attended: 0, cards_passed: 0, seen: {} };
  /** Sampled whenever time is counted. Set by the feature that reads AI answers. */
  isAnswerOnScreen = () => false;
  /** @type {Map<Element, number>} */
  #ranks = new Map();
  /** @type {Set<Element>} */
  #visibleCards = new Set();
  /** @type {Set<number | undefined>} */
  #passedRanks = new Set();
  #maxViewportBottom = 0;
  #isCounting = false;
  #lastCountTime = performance.now();
  #lastInputTime = performance.now();
  #hadFocus = document.hasFocus();
  #nextReportSeconds = 2;
  #lastReportJson = "";
  #reportTotals;
  #isRecordable;
  #observer = new IntersectionObserver((changes) => this.#handleIntersections(changes), {
    threshold: [0, 0.25, 0.5],
  });

  /**
   * @param {(totals: ExposureTotals) => void} reportTotals
   * @param {() => boolean} isRecordable Nothing is added to the totals during a pause.
   * @param {AbortSignal} signal
   */
  constructor(reportTotals, isRecordable, signal) {
    this.#reportTotals = reportTotals;
    this.#isRecordable = isRecordable;
    const options = { signal, passive: true, capture: true };
    for (const type of ["visibilitychange", "pageshow"]) {
      addEventListener(type, () => this.handleAttentionChange(), options);
    }
    for (const type of ["scroll", "pointermove", "pointerdown", "keydown"]) {
      addEventListener(type, () => this.#handleInput(type === "scroll"), options);
    }
    for (const type of ["focus", "blur"]) {
      addEventListener(type, () => this.#checkFocus(), { signal });
    }
    addEventListener("pagehide", () => this.flushTotals(), options);
    const timer = setInterval(() => this.#handleTick(), TICK_MS);
    ExposureTracker.instances.add(this);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.#observer.disconnect();
      ExposureTracker.instances.delete(this);
    });
    this.#isCounting = tabAttended && !document.hidden;
  }

  /** @param {ResultEntry[]} entries */
  observeEntries(entries) {
    const ranks = new Map(entries.map(({ card, result }) => [card, result.rank]));
    for (const card of this.#ranks.keys()) {
      if (ranks.has(/** @type {HTMLElement} */ (card))) continue;
      this.#observer.unobserve(card);
      this.#visibleCards.delete(card);
    }
    this.#ranks = ranks;
    for (const card of ranks.keys()) this.#observer.observe(card);
  }

  /** Whether the viewport has ever extended down to `card`. @param {Element} card */
  hasReached(card) {
    this.#measureScroll();
    return (
      this.#maxViewportBottom > 0 &&
      card.getBoundingClientRect().top + scrollY < this.#maxViewportBottom
    );
  }

  handleAttentionChange() {
    if (this.#isCounting) this.flushTotals();
    this.#lastCountTime = this.#lastInputTime = performance.now();
    this.#isCounting = tabAttended && !document.hidden;
  }

  flushTotals() {
    this.#accumulateTime();
    this.#measureScroll();
    // The report interval grows while there is no scrolling. Totals are cumulative.
    this.#nextReportSeconds = this.totals.attended + Math.min(30, 2 + this.totals.attended / 2);
    const json = JSON.stringify(this.totals, (_, value) =>
      typeof value === "number" ? Number(value.toFixed(2)) : value,
    );
    if (json !== this.#lastReportJson && this.totals.attended) this.#reportTotals(JSON.parse(json));
    this.#lastReportJson = json;
  }

  /** @param {boolean} scrolled */
  #handleInput(scrolled) {
    this.#lastInputTime = performance.now();
    if (!scrolled) return;
    this.#measureScroll();
    this.#nextReportSeconds = Math.min(this.#nextReportSeconds, this.totals.attended + 1);
  }

  /**
   * Chromium often omits `windows.onFocusChanged` on a switch of application, so the page prompts
   * the background. With focus in the address bar the page sees no change either, and polls until
   * `IDLE_TIMEOUT_MS` after the last input.
   */
  #checkFocus() {
    const hasFocus = document.hasFocus();
    const shouldPoll = !hasFocus && performance.now() - this.#lastInputTime < IDLE_TIMEOUT_MS;
    if (!document.hidden && (hasFocus !== this.#hadFocus || shouldPoll) && this.#isRecordable()) {
      background.sendMessage({ kind: "check-attention" });
    }
    this.#hadFocus = hasFocus;
  }

  #handleTick() {
    this.#accumulateTime();
    this.#checkFocus();
    if (this.totals.attended >= this.#nextReportSeconds) this.flushTotals();
  }

  #accumulateTime() {
    const now = performance.now();
    const seconds = Math.min(now - this.#lastCountTime, 2 * TICK_MS) / 1000;
    this.#lastCountTime = now;
    if (!this.#isCounting || now - this.#lastInputTime > IDLE_TIMEOUT_MS || !this.#isRecordable())
      return;
    this.totals.attended += seconds;
    if (this.isAnswerOnScreen())
      this.totals.ai_answer_seconds = (this.totals.ai_answer_seconds ?? 0) + seconds;
    for (const card of this.#visibleCards) {
      const rank = this.#ranks.get(card);
      if (rank) this.totals.seen[rank] = (this.totals.seen[rank] ?? 0) + seconds;
    }
  }

  #measureScroll() {
    if (document.hidden && !this.#isCounting) return;
    this.#maxViewportBottom = Math.max(this.#maxViewportBottom, scrollY + innerHeight);
    if (!this.#isRecordable()) return;
    const range = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight;
    const depth = range > 0 ? Math.min(1, scrollY / range) : 0;
    this.totals.scroll_depth = Math.max(this.totals.scroll_depth, depth);
  }

  /** @param {IntersectionObserverEntry[]} changes */
  #handleIntersections(changes) {
    this.#accumulateTime();
    this.#measureScroll();
    for (const { target, intersectionRatio, intersectionRect, boundingClientRect } of changes) {
      if (intersectionRatio >= 0.5 || intersectionRect.height >= innerHeight / 2) {
        this.#visibleCards.add(target);
      } else {
        this.#visibleCards.delete(target);
      }
      if (boundingClientRect.top < 0 && !this.#visibleCards.has(target) && this.#isRecordable()) {
        this.#passedRanks.add(this.#ranks.get(target));
      }
    }
    this.totals.cards_passed = Math.max(this.totals.cards_passed, this.#passedRanks.size);
  }
}
