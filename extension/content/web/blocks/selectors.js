// Locates the blocks of a result page: AI answers, questions, news and the like.

import { joinSelectors } from "../../dom.js";

/** Returns the selector of the blocks of one `kind`. @param {Site} site @param {Block} kind */
export function getBlockSelector({ blocks, signals }, kind) {
  return joinSelectors(blocks[kind] ?? signals[/** @type {Signal} */ (kind)] ?? []);
}

/** Returns the outermost blocks of one `kind`. @param {Site} site @param {Block} kind */
export function findBlocks(site, kind) {
  const selector = getBlockSelector(site, kind);
  const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));
  return [...elements].filter((element) => !element.parentElement?.closest(selector));
}

/** @type {Block[]} */
const KINDS = ["ai_overview", "answer_box", "questions", "news", "videos", "knowledge_panel"];

/**
 * Returns the innermost block around `link`, or null.
 * @param {Site} site
 * @param {Element} link
 */
export function findEnclosingBlock(site, link) {
  const selectors = KINDS.map((kind) => getBlockSelector(site, kind));
  const element = link.closest(joinSelectors(selectors));
  if (!element) return null;
  return { element, kind: KINDS[selectors.findIndex((selector) => element.matches(selector))] };
}
