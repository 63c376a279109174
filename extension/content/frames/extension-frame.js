// Personal text is rendered only in frames at the extension's origin, and reaches them through the
// background. Floating frames are outside the site's body, where no framework manages them.

import { createId } from "../../common/ids.js";
import { background } from "../background-client.js";

/** @type {ShadowRoot | undefined} */
let overlayRoot;

/** Returns the overlay's root: closed, so that the site cannot read a frame's key or restyle it. */
export function getOverlayRoot() {
  if (!overlayRoot) {
    const host = document.createElement("div");
    host.style.setProperty("all", "initial", "important");
    host.style.setProperty("display", "contents", "important");
    overlayRoot = host.attachShadow({ mode: "closed" });
  }
  if (!overlayRoot.host.isConnected) document.documentElement.append(overlayRoot.host);
  return overlayRoot;
}

export class ExtensionFrame {
  element = document.createElement("iframe");
  // A copy of the frame that the site embeds has no valid key, and so is never sent anything.
  #key = createId();
  #abortController = new AbortController();
  /** @type {AnyFrameState | null} */
  #state = null;
  #isReady = false;
  #root;

  /**
   * @param {string} title
   * @param {(action: FrameAction) => void} onAction
   * @param {{file?: string, root?: ShadowRoot}} [options] With a `root`, the frame is inline
   *   and the caller styles it. Otherwise it floats above the page.
   */
  constructor(title, onAction, { file = "frame.html", root } = {}) {
    const { element } = this;
    this.#root = root;
    element.title = title;
    element.src = `${chrome.runtime.getURL(`ui/frame/${file}`)}#${this.#key}`;
    if (!root) {
      // In the top layer, which the site's z-index, opacity and transforms do not reach.
      element.popover = "manual";
      element.style.cssText = `position: fixed; inset: auto; margin: 0; padding: 0; border: 0;
      width: 0; height: 0; border-radius: 16px; background: none; opacity: 0;
      box-shadow: 0 0 0 1px #8885, 0 2px 10px #0002`;
    }
    background.addListener((message) => {
      if (message.kind !== "from-frame" || message.key !== this.#key) return;
      const { action } = message;
      if (action.do === "start") {
        this.#isReady = true;
        this.#sendState();
      } else if (action.do === "resize") {
        const size = { width: `${action.width}px`, height: `${action.height}px` };
        Object.assign(element.style, size, { opacity: 1 });
      }
      onAction(action);
    }, this.#abortController.signal);
  }

  /** @param {AnyFrameState} state */
  showState(state) {
    const changed = JSON.stringify(state) !== JSON.stringify(this.#state);
    this.#state = structuredClone(state);
    if (!this.element.isConnected) {
      (this.#root ?? getOverlayRoot()).append(this.element);
      if (!this.#root) this.element.showPopover();
    }
    if (changed) this.#sendState();
  }

  /** Puts the other floating frames in front. The top layer is ordered by time, not by z-index. */
  moveToBack() {
    for (const frame of getOverlayRoot().querySelectorAll("iframe")) {
      if (frame === this.element) continue;
      frame.hidePopover();
      frame.showPopover();
    }
  }

  remove() {
    this.#abortController.abort();
    this.element.remove();
  }

  #sendState() {
    if (!this.#isReady || !this.#state) return;
    background.sendMessage({
      kind: "relay",
      message: { kind: "to-frame", key: this.#key, state: this.#state },
    });
  }
}
