// Shows the history card of a search in an extension frame, above the page's free space.

import { background } from "../../background-client.js";
import { runAfterPaint } from "../../dom.js";
import { ExtensionFrame } from "../../frames/extension-frame.js";
import { readPageTheme } from "../../frames/theme.js";
import { UnloadListener } from "../../frames/unload-listener.js";
import { measureObstacles, toDocumentBox } from "./obstacles.js";
import { CARD_WIDTH, chooseSlot, isOverlapping } from "./slot.js";

const MARGIN = 8;
/** A sidebar that arrives late need not resize the body, so the layout is checked again. */
const RECHECK_DELAYS_MS = [400, 1500, 4000];

/** @implements {ViewFeature} */
export class HistoryCardFeature {
  /** @type {Protocol.HistoryCard | null} */
  #card = null;
  /** @type {ExtensionFrame | null} */
  #frame = null;
  /** @type {CardSlot | null} */
  #slot = null;
  /** The frame's last reported size. */
  #size = { width: 0, height: 0 };
  #viewportKey = "";
  #isExpanded = false;
  #isRequested = false;
  #isShowingRecorded = false;
  #renderScheduled = false;
  #resizeObserver = new ResizeObserver(() => this.#scheduleRender());
  #unloadListener;
  #view;

  /** @param {PageView} view */
  constructor(view) {
    const signal = view.endSignal;
    this.#view = view;
    for (const type of ["resize", "fullscreenchange", "visibilitychange"]) {
      addEventListener(type, () => this.#scheduleRender(), { signal, capture: true });
    }
    addEventListener("pointerdown", () => this.#setExpanded(false), { signal, capture: true });
    this.#unloadListener = new UnloadListener(
      { onUnload: () => this.#removeFrame(), onCancel: () => this.#requestCard() },
      signal,
    );
    background.addListener((message) => {
      if (message.kind !== "daemon" || message.message.type !== "forgotten") return;
      this.#card = null;
      this.#removeFrame();
    }, signal);
    signal.addEventListener("abort", () => {
      this.#resizeObserver.disconnect();
      this.#removeFrame();
    });
  }

  onListRecorded() {
    if (!this.#isRequested) this.#requestCard();
  }

  onStateChange() {
    this.#scheduleRender();
  }

  async #requestCard() {
    const { id, options, status, isRecordable } = this.#view;
    const { site, query, page_number: pageNumber = 1 } = options.page;
    // YouTube has its own shelf of videos that were found again.
    if (!status || !isRecordable || !query || pageNumber !== 1 || site === "youtube") return;
    this.#isRequested = true;
    const host = location.hostname;
    this.#card = await background.sendMessage({ kind: "history-card", page: id, host, query });
    if (!this.#card || this.#view.endSignal.aborted) return;
    this.#resizeObserver.observe(document.body);
    for (const delayMs of RECHECK_DELAYS_MS) setTimeout(() => this.#scheduleRender(), delayMs);
    this.#scheduleRender();
  }

  #scheduleRender() {
    if (this.#renderScheduled || !this.#card) return;
    this.#renderScheduled = true;
    runAfterPaint(() => {
      this.#renderScheduled = false;
      if (!this.#view.endSignal.aborted) this.#renderFrame();
    });
  }

  #renderFrame() {
    const view = this.#view;
    const card = this.#card;
    const isSuppressed =
      !view.isRecordable ||
      view.rankingState.blind ||
      background.status?.settings?.history_card === false ||
      document.fullscreenElement ||
      this.#unloadListener.isUnloading;
    if (isSuppressed || !card || !(card.entries.length || card.thread)) return this.#removeFrame();
    // A background tab shows the card, and records that, once it is in front.
    if (document.hidden) return;
    const theme = readPageTheme();
    const room = { width: document.documentElement.clientWidth, height: innerHeight };
    // Sticky headers move with scrolling, and an expanded card covers the page on purpose.
    const isStable = this.#isExpanded || scrollY > 0;
    this.#updateSlot(room, theme.rtl, isStable);
    if (!this.#slot) return this.#removeFrame();
    const isNewFrame = !this.#frame;
    this.#frame ??= new ExtensionFrame(
      "Berrypick: found before",
      (action) => this.#handleAction(action),
      { file: "history-card.html" },
    );
    const expandedSize = {
      width: Math.min(CARD_WIDTH, room.width - 2 * MARGIN),
      height: room.height - 2 * MARGIN,
    };
    const width = this.#slot.form === "card" ? this.#slot.width : expandedSize.width;
    this.#frame.showState({
      page: view.id,
      searchUrl: view.options.searchUrl,
      theme,
      room,
      card,
      slot: this.#isExpanded ? { ...this.#slot, ...expandedSize, width, form: "card" } : this.#slot,
      expanded: this.#isExpanded,
    });
    // The control and the menus open on request, so they may cover the card.
    if (isNewFrame) this.#frame.moveToBack();
    this.#positionFrame();
  }

  /**
   * Keeps the slot while the viewport is unchanged and nothing has appeared under the frame.
   * @param {{width: number, height: number}} room @param {boolean} rtl
   * @param {boolean} ignoresObstacles Only a result under the frame makes it move.
   */
  #updateSlot(room, rtl, ignoresObstacles) {
    const { list } = this.#view;
    const cards = list.getCards([...list.entries.keys()]);
    const results = cards
      .map((element) => toDocumentBox(element.getBoundingClientRect()))
      .filter(({ top, bottom }) => bottom > top);
    const viewport = { left: 0, top: 0, right: room.width, bottom: room.height };
    const obstacles = measureObstacles(viewport, new Set(cards));
    const viewportKey = JSON.stringify(room);
    if (this.#slot && viewportKey === this.#viewportKey) {
      const { left, top, width, height } = this.#slot;
      const bottom = top + Math.min(height, this.#size.height || height);
      const boxes = ignoresObstacles ? results : [...results, ...obstacles];
      const frameBox = { left, top, right: left + width, bottom };
      if (!boxes.some((box) => isOverlapping(box, frameBox))) return;
    }
    this.#viewportKey = viewportKey;
    this.#slot = chooseSlot({ ...room, rtl, results, obstacles });
  }

  #positionFrame() {
    if (!this.#frame || !this.#slot) return;
    let { left, top } = this.#slot;
    if (this.#isExpanded) {
      const { clientWidth } = document.documentElement;
      left = Math.max(MARGIN, Math.min(left, clientWidth - this.#size.width - MARGIN));
      top = Math.max(MARGIN, Math.min(top, scrollY + innerHeight - this.#size.height - MARGIN));
    }
    Object.assign(this.#frame.element.style, {
      position: "absolute",
      left: `${left}px`,
      top: `${top}px`,
      boxShadow: `0 0 0 1px #8885, ${this.#isExpanded ? "0 6px 24px #0004" : "0 1px 3px #0001"}`,
    });
  }

  /** @param {boolean} isExpanded */
  #setExpanded(isExpanded) {
    if (isExpanded === this.#isExpanded) return;
    this.#isExpanded = isExpanded;
    this.#renderFrame();
  }

  /** @param {FrameAction} action */
  #handleAction(action) {
    const card = this.#card;
    if (!card) return;
    if (action.do === "expand" || action.do === "close") this.#setExpanded(action.do === "expand");
    else if (action.do === "resize") {
      this.#size = action;
      this.#positionFrame();
      if (this.#isShowingRecorded) return;
      this.#isShowingRecorded = true;
      const urls = card.entries.map(({ url }) => url);
      this.#view.recordEvent({ type: "history_shown", urls, thread: Boolean(card.thread) });
    } else if (action.do === "dismiss") {
      this.#view.recordEvent({ type: "history_dismissed", url: action.url });
      this.#card = action.url
        ? { ...card, entries: card.entries.filter(({ url }) => url !== action.url) }
        : { ...card, thread: null };
      this.#renderFrame();
    }
  }

  #removeFrame() {
    this.#frame?.remove();
    this.#frame = null;
    this.#isExpanded = false;
  }
}
