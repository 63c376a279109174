// Finds the links that could be the titles of results, and describes how each is presented.

import { parseSearchUrl } from "../../../common/search-urls.js";
import { isAdLink, isEngineLink, parseDisplayedHost } from "../links.js";

/**
 * @typedef {object} TextLine The text of one block box.
 * @property {HTMLElement} element
 * @property {string} text
 * @property {number} fontSize
 * @property {boolean} isBold
 *
 * @typedef {object} TitleLink
 * @property {HTMLAnchorElement} link
 * @property {TextLine} line
 * @property {Element | null} heading
 * @property {boolean} isInternal The link leads to the engine, and is not a known redirect.
 * @property {DOMRect} box
 */

const MAX_LINK_COUNT = 5000;
const HEADING = "h1, h2, h3, h4, h5, h6, [role='heading']";
const PAGE_CHROME = `nav, aside, dialog, [aria-hidden='true'], [role='navigation'], [role='banner'],
  [role='contentinfo'], [role='complementary'], [role='dialog'], [role='menu'], [role='tablist'],
  :is(header, footer):not(main *, li *, article *, section *, [role='main'] *)`;
const NON_TEXT = "script, style, noscript, svg, button, select";

/** @param {Element} element */
export function isRendered(element) {
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

/** Returns the rendered text of `root`, by block box. @param {HTMLElement} root */
export function readTextLines(root) {
  /** @type {TextLine[]} */
  const lines = [];
  /** @param {HTMLElement} element @param {TextLine | null} parentLine */
  const visitElement = (element, parentLine) => {
    const style = getComputedStyle(element);
    if (element.matches(NON_TEXT) || style.display === "none") return;
    const isInline = /^(?:inline|contents)$/.test(style.display) && element.localName !== "cite";
    const line = (isInline && parentLine) || { element, text: "", fontSize: 0, isBold: false };
    if (line !== parentLine) {
      line.isBold = Number(style.fontWeight) >= 600;
      lines.push(line);
    }
    if (element.localName === "br") line.text += " ";
    for (const child of element.childNodes) {
      if (child instanceof HTMLElement) visitElement(child, line);
      else if (child instanceof Text) {
        line.text += child.data;
        if (/\S/.test(child.data))
          line.fontSize = Math.max(line.fontSize, Number.parseFloat(style.fontSize));
      }
    }
  };
  visitElement(root, null);
  for (const line of lines) line.text = line.text.replace(/\s+/g, " ").trim();
  return lines.filter(({ text }) => text);
}

/** Whether `line` is a displayed URL or breadcrumb trail. @param {TextLine} line */
export function isAddress({ element, text }) {
  return (
    element.closest("cite") !== null ||
    (parseDisplayedHost(text) !== null && /^\S+$|^\S+ ?[›>»]/.test(text))
  );
}

/** Returns the largest line, preferring the longest that is not an address. @param {TextLine[]} lines */
function findTitleLine(lines) {
  return lines.toSorted(
    (a, b) =>
      b.fontSize - a.fontSize ||
      Number(isAddress(a)) - Number(isAddress(b)) ||
      Number(b.element.hasAttribute("title")) - Number(a.element.hasAttribute("title")) ||
      b.text.length - a.text.length,
  )[0];
}

/** Whether `link` stays on this page or starts another search. @param {Site} site @param {HTMLAnchorElement} link */
function isSearchLink(site, link) {
  if (link.hostname !== location.hostname) return false;
  const isSamePage = link.pathname === location.pathname && link.search === location.search;
  return isSamePage || Boolean(parseSearchUrl({ ...site, only: {} }, link)?.query);
}

/** @param {Site} site @returns {TitleLink[]} */
export function findTitleLinks(site) {
  return [...document.querySelectorAll("a")].slice(0, MAX_LINK_COUNT).flatMap((link) => {
    if (!/^https?:$/.test(link.protocol) || link.closest(PAGE_CHROME)) return [];
    if (!isRendered(link) || isAdLink(site, link)) return [];
    const isInternal = isEngineLink(site, link);
    if (isInternal && isSearchLink(site, link)) return [];
    const innerHeading = /** @type {HTMLElement | null} */ (link.querySelector(HEADING));
    const line = findTitleLine(readTextLines(innerHeading ?? link));
    if (!line) return [];
    const box = line.element.getBoundingClientRect();
    const heading = innerHeading ?? link.closest(HEADING);
    return box.width > 1 && box.height > 1 ? [{ link, line, heading, isInternal, box }] : [];
  });
}
