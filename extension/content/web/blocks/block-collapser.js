// Folds blocks down to a one-line button. It only sets attributes on the site's elements, which a
// framework's hydration tolerates, and never folds a block that the user may have seen.

import { joinSelectors } from "../../dom.js";
import { findBlocks } from "./selectors.js";

const ATTRIBUTE = "data-berrypick-folded";
const FOLDED = `[${ATTRIBUTE}]`;
/** @type {Partial<Record<Block, string>>} */
const LABELS = {
  ai_overview: "Show AI answer",
  questions: "Show related questions",
  news: "Show news",
  videos: "Show videos",
};
const STYLES = `
${FOLDED} {
  display: block !important; height: auto !important; min-height: 0 !important;
  width: fit-content !important; min-width: 0 !important; margin-block: 8px 20px !important;
  padding: 0 !important; border: 0 !important; background: none !important;
  font-size: 0 !important; cursor: pointer !important;
}
${FOLDED} > *, ${FOLDED}::after { display: none !important }
${FOLDED}::before {
  all: unset !important; content: attr(${ATTRIBUTE}) !important; display: block !important;
  padding: 6px 14px !important; border: 1px solid #8886 !important; border-radius: 17px !important;
  font: 14px / 20px system-ui, sans-serif !important;
}
${FOLDED}:hover::before { background: #8882 !important }`;

/** @param {Element} element @returns {Element} */
const getLastDescendant = (element) =>
  element.lastElementChild ? getLastDescendant(element.lastElementChild) : element;

export class BlockCollapser {
  /** @type {Block[]} */
  #kinds = [];
  /** @type {WeakSet<Element>} */
  #decidedBlocks = new WeakSet();
  /** @type {Map<Element, {kind: Block, attributes: [string, string | null][]}>} */
  #foldedBlocks = new Map();
  /** @type {Node[]} The nodes added since the last frame. */
  #unpaintedNodes = [];
  /** @type {Element | null} The end of the document at the last frame, while it streams in. */
  #lastPaintedElement = null;
  #style = Object.assign(document.createElement("style"), { textContent: STYLES });
  #observer = new MutationObserver((records) => this.#handleMutations(records));
  #getSite;
  #onUnfold;

  /** @param {() => Site} getSite @param {(kind: Block) => void} onUnfold */
  constructor(getSite, onUnfold) {
    this.#getSite = getSite;
    this.#onUnfold = onUnfold;
    for (const type of ["click", "keydown"]) {
      addEventListener(type, (event) => this.#handleActivation(event), true);
    }
  }

  /** Folds the unseen blocks of `kinds`, now and as they appear. @param {Block[]} kinds */
  foldBlocks(kinds) {
    this.#kinds = kinds;
    if (!kinds.length) return this.#observer.disconnect();
    this.#observer.observe(document, { childList: true, subtree: true });
    this.#foldNewBlocks();
  }

  /** @param {MutationRecord[]} records */
  #handleMutations(records) {
    if (!this.#unpaintedNodes.length) {
      requestAnimationFrame(() => {
        this.#unpaintedNodes = [];
        const isStreaming = document.readyState === "loading" && document.body;
        this.#lastPaintedElement = isStreaming ? getLastDescendant(document.body) : null;
      });
    }
    for (const { addedNodes } of records) {
      for (const node of addedNodes) this.#unpaintedNodes.push(node);
    }
    this.#foldNewBlocks();
  }

  /** Whether folding `block` moves nothing that is on screen. @param {Element} block */
  #isUnseen(block) {
    return (
      !performance.getEntriesByName("first-contentful-paint").length ||
      this.#unpaintedNodes.some((node) => node.contains(block)) ||
      (block.contains(this.#lastPaintedElement) && !this.#lastPaintedElement?.textContent) ||
      block.getBoundingClientRect().top >= innerHeight
    );
  }

  #foldNewBlocks() {
    const site = this.#getSite();
    for (const kind of this.#kinds) {
      for (const block of findBlocks(site, kind)) {
        if (this.#decidedBlocks.has(block)) continue;
        this.#decidedBlocks.add(block);
        if (this.#isUnseen(block)) this.#foldBlock(block, kind);
      }
    }
    // A block that streams in can turn out to wrap organic results.
    const [result, link, exclude] = [site.result, site.link, site.exclude].map(joinSelectors);
    const resultLink = `${result} a${link}:not(${exclude} *)`;
    for (const block of this.#foldedBlocks.keys()) {
      if (!block.isConnected || block.querySelector(resultLink)) this.#unfoldBlock(block);
    }
  }

  /** @param {Element} block @param {Block} kind */
  #foldBlock(block, kind) {
    const label = LABELS[kind] ?? "Show";
    const values = { [ATTRIBUTE]: label, role: "button", tabindex: "0", "aria-label": label };
    this.#foldedBlocks.set(block, {
      kind,
      attributes: Object.keys(values).map((name) => [name, block.getAttribute(name)]),
    });
    for (const [name, value] of Object.entries(values)) block.setAttribute(name, value);
    if (!this.#style.isConnected) document.head.append(this.#style);
  }

  /** @param {Event} event */
  #handleActivation(event) {
    const block = /** @type {Element} */ (event.target);
    const folded = this.#foldedBlocks.get(block);
    if (!folded || (event instanceof KeyboardEvent && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.#unfoldBlock(block);
    this.#onUnfold(folded.kind);
  }

  /** @param {Element} block */
  #unfoldBlock(block) {
    for (const [name, value] of this.#foldedBlocks.get(block)?.attributes ?? []) {
      if (value !== null) block.setAttribute(name, value);
      // The block keeps the keyboard focus, but is no longer a tab stop.
      else if (name === "tabindex") block.setAttribute(name, "-1");
      else block.removeAttribute(name);
    }
    this.#foldedBlocks.delete(block);
  }
}
