// Connects a page view to the control in the corner, the buttons beside results, and a result's
// menu.

import { ExtensionFrame } from "../../frames/extension-frame.js";
import { UnloadListener } from "../../frames/unload-listener.js";
import { buildFrameState } from "./frame-state.js";
import { MENU_BUTTON_SIZE, MenuButtons } from "./menu-buttons.js";
import { positionControl } from "./position.js";

/** @implements {ViewFeature} */
export class CornerControl {
  /** @type {ExtensionFrame | null} */
  #cornerFrame = null;
  /** @type {{frame: ExtensionFrame, rank: number} | null} */
  #menu = null;
  #shortcutCount = 0;
  #renderScheduled = false;
  #unloadListener;
  #view;
  #menuButtons;

  /** @param {PageView} view */
  constructor(view) {
    const signal = view.endSignal;
    this.#view = view;
    this.#menuButtons = new MenuButtons(view.list, (rank) => this.#openMenu(rank), signal);
    const resizeObserver = new ResizeObserver(() => this.#scheduleRender());
    resizeObserver.observe(document.body ?? document.documentElement);
    const options = { signal, capture: true };
    for (const type of ["resize", "fullscreenchange", "scrollend"]) {
      addEventListener(type, () => this.#scheduleRender(), options);
    }
    const unloadCallbacks = {
      onUnload: () => this.#removeFrames(),
      onCancel: () => this.#scheduleRender(),
    };
    this.#unloadListener = new UnloadListener(unloadCallbacks, signal);
    addEventListener("pointerdown", () => this.#closeMenu(), options);
    addEventListener("keydown", (event) => this.#handleShortcut(event), options);
    signal.addEventListener("abort", () => {
      resizeObserver.disconnect();
      this.#removeFrames();
    });
  }

  onStateChange() {
    this.#scheduleRender();
  }

  /** Renders after the next paint, so that measuring layout never delays the results. */
  #scheduleRender() {
    if (this.#renderScheduled) return;
    this.#renderScheduled = true;
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.#renderScheduled = false;
        if (!this.#view.endSignal.aborted) this.#renderFrames();
      }),
    );
  }

  #renderFrames() {
    const { rankingState, status, isRecordable } = this.#view;
    const hasContent =
      status === "results" ||
      status === "unreadable" ||
      rankingState.offers.some((offer) => !offer.cross_site);
    const isSuppressed =
      !isRecordable ||
      rankingState.blind ||
      document.fullscreenElement ||
      this.#unloadListener.isUnloading;
    if (isSuppressed || !rankingState.intent || !hasContent) return this.#removeFrames();
    const state = buildFrameState(this.#view);
    this.#cornerFrame ??= new ExtensionFrame("Berrypick", (action) => this.#handleAction(action));
    this.#cornerFrame.showState({ ...state, summoned: this.#shortcutCount });
    this.#menu?.frame.showState({ ...state, menu: this.#menu.rank });
    this.#menuButtons.renderButtons(state.rows.filter((row) => state.revealed || !row.folded));
  }

  /** @param {FrameAction} action */
  #handleAction(action) {
    const view = this.#view;
    if (action.do === "resize" && this.#cornerFrame) positionControl(this.#cornerFrame.element);
    else if (action.do === "choose") view.ranking.selectOrder(action.ours);
    else if (action.do === "reveal") view.ranking.setRevealed(action.revealed);
    else if (action.do === "record") view.recordEvent(action.event);
    else if (action.do === "save-copy") view.options.saveCopy?.();
    else if (action.do === "advise") {
      if (action.event.type === "correction")
        view.rankingState.corrected = action.event.intent !== null;
      view.requestAdvice([action.event]);
    }
  }

  /** @param {number} rank */
  #openMenu(rank) {
    this.#closeMenu();
    const entry = this.#view.list.entries.get(rank);
    if (!entry || !this.#view.rankingState.drawn.order.includes(rank)) return;
    const { x, y } = MenuButtons.getPosition(entry);
    const top = Math.max(8, Math.min(y + MENU_BUTTON_SIZE + 4, innerHeight - 220)) + scrollY;
    const frame = new ExtensionFrame("Berrypick: about this result", (action) => {
      if (action.do === "resize") {
        const maxLeft = document.documentElement.clientWidth - action.width - 8;
        const left = Math.max(8, Math.min(x, maxLeft)) + scrollX;
        Object.assign(frame.element.style, {
          position: "absolute",
          left: `${left}px`,
          top: `${top}px`,
        });
        frame.element.focus({ preventScroll: true });
      } else if (action.do === "close") {
        this.#closeMenu();
        entry.link.focus({ preventScroll: true });
      } else {
        this.#handleAction(action);
      }
    });
    this.#menu = { frame, rank };
    this.#renderFrames();
  }

  #closeMenu() {
    this.#menu?.frame.remove();
    this.#menu = null;
  }

  /**
   * Alt+Shift+K opens the focused result's menu, or else the control.
   * @param {KeyboardEvent} event
   */
  #handleShortcut(event) {
    const { code, altKey, shiftKey, ctrlKey, metaKey, isTrusted } = event;
    if (code !== "KeyK" || !altKey || !shiftKey || ctrlKey || metaKey) return;
    if (!isTrusted || !this.#cornerFrame) return;
    event.preventDefault();
    const entry = this.#view.list.findEntry(event);
    if (entry) return this.#openMenu(entry.result.rank);
    this.#shortcutCount += 1;
    this.#cornerFrame.element.focus();
    this.#renderFrames();
  }

  #removeFrames() {
    this.#closeMenu();
    this.#cornerFrame?.remove();
    this.#cornerFrame = null;
    this.#shortcutCount = 0;
    this.#menuButtons.renderButtons([]);
  }
}
