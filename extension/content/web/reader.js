// Reads a page's search and organic results by its site's rules.

import { scrubUrl } from "../../common/scrub.js";
import { isParsed, joinSelectors, queryPreferred } from "../dom.js";
import { MAX_QUERY_LENGTH, MAX_TITLE_LENGTH, truncateText } from "../text.js";
import { resolveDestination } from "./links.js";

/** @import { SearchRoute } from "../../common/search-urls.js" */

const MAX_PAGE_NUMBER = 10_000;
export const MAX_RESULTS = 1000;
export const MAX_SNIPPET_LENGTH = 300;

/**
 * Returns the search that the page answers, or null if neither `route` nor the search box has one.
 * @param {Site} site
 * @param {SearchRoute} route
 */
export function readSearch(site, route) {
  const searchBox = /** @type {HTMLInputElement | null} */ (
    queryPreferred(document, site.search_box)
  );
  const query = truncateText(route.query || searchBox?.value || "", MAX_QUERY_LENGTH);
  if (!query) return null;
  const pagerNumber = Number(queryPreferred(document, site.paging?.current ?? [])?.textContent);
  const pageNumber = route.pageIndex
    ? route.pageIndex + 1
    : Math.max(1, Math.floor(pagerNumber) || 1);
  const searchUrl = `${location.origin}${location.pathname}?${site.query[0]}=`;
  return {
    searchUrl,
    page: {
      site: site.id,
      ...(route.surface && { surface: route.surface }),
      query,
      // The actual URL also contains session and device identifiers, under changing names.
      url: scrubUrl(searchUrl + encodeURIComponent(query)),
      page_number: Math.min(pageNumber, MAX_PAGE_NUMBER),
    },
  };
}

/** Unlike `innerText`, this needs no layout. @param {Node} node @param {string} noise */
export function extractText(node, noise) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue ?? "";
  if (!(node instanceof Element) || node.matches(noise)) return "";
  if (node.localName === "br") return " ";
  /** @type {string} */
  const text = Array.from(node.childNodes, (child) => extractText(child, noise)).join("");
  return text;
}

/**
 * Returns the title in the label of a link that overlays its card, without a closing sentence such
 * as "Opens in new tab."
 * @param {Element} link
 */
export function readAriaTitle(link) {
  const label = truncateText(link.getAttribute("aria-label") ?? "", MAX_TITLE_LENGTH);
  return label.replace(/(?:\. |。)[^.。]+[.。]$/, "");
}

/** @param {Site} site */
export function findContainers(site) {
  return [...document.querySelectorAll(joinSelectors(site.container))];
}

/**
 * Returns each result's main link, by the innermost element that the rules call a result.
 * @param {Site} site
 */
function findMainLinks(site) {
  const [result, exclude] = [joinSelectors(site.result), joinSelectors(site.exclude)];
  const links = findContainers(site).flatMap((container) => [
    .../** @type {NodeListOf<HTMLAnchorElement>} */ (
      container.querySelectorAll(`a[href]${joinSelectors(site.link)}`)
    ),
  ]);
  const organic = [...new Set(links)].filter(
    (link) => link.closest(result) && !link.closest(exclude),
  );
  const byRoot = Map.groupBy(organic, (link) => /** @type {HTMLElement} */ (link.closest(result)));
  /** @param {HTMLAnchorElement} link */
  const getPriority = (link) =>
    site.link.findIndex((selector) => link.matches(joinSelectors([selector])));
  return Array.from(byRoot, ([root, candidates]) => ({
    root,
    link: candidates.toSorted((a, b) => getPriority(a) - getPriority(b))[0],
  })).slice(0, MAX_RESULTS);
}

/**
 * Returns the element that moves: the result with its wrappers and site links, and no other.
 * @param {Site} site
 * @param {HTMLElement} root
 * @param {(element: Element) => boolean} isShared
 */
function findCardElement(site, root, isShared) {
  const [result, container] = [joinSelectors(site.result), joinSelectors(site.container)];
  /** @param {Element} element */
  const isBlank = (element) =>
    !element.querySelector("img, iframe") && !extractText(element, "style, script").trim();
  let card = root;
  for (let box = root.parentElement; box; box = box.parentElement) {
    if (box.matches(container) || isShared(box) || !isParsed(box)) break;
    const others = [...box.children].filter((child) => !child.contains(root));
    const containsExcluded = others.some((other) =>
      other.matches(`${joinSelectors(site.exclude)}, :has(${joinSelectors(site.exclude)})`),
    );
    if (box.matches(result) && !containsExcluded) card = box;
    else if (card.parentElement === box && others.every(isBlank)) card = box;
  }
  return card;
}

/** @param {Site} site @returns {ExtractedResult[]} */
export function readResults(site) {
  const links = findMainLinks(site);
  /** @type {Map<Element, number>} */
  const resultCounts = new Map();
  for (const { link } of links) {
    for (let box = link.parentElement; box; box = box.parentElement) {
      resultCounts.set(box, (resultCounts.get(box) ?? 0) + 1);
    }
  }
  /** @param {Element} box */
  const isShared = (box) => resultCounts.get(box) !== 1;
  const noise = joinSelectors(["style", "script", "svg", ...site.noise]);
  return links.flatMap(({ root, link }) => {
    // A result with others nested in it moves without them.
    let exclusiveRoot = root;
    while (exclusiveRoot !== link && isShared(exclusiveRoot))
      exclusiveRoot = /** @type {HTMLElement} */ (
        [...exclusiveRoot.children].find((child) => child.contains(link))
      );
    const card = findCardElement(site, exclusiveRoot, isShared);
    const target = resolveDestination(site, link, card);
    const titleText = extractText(queryPreferred(link, site.title) ?? link, noise);
    const title = truncateText(titleText, MAX_TITLE_LENGTH) || readAriaTitle(link);
    const summary = queryPreferred(card, site.snippet);
    const snippet = summary ? truncateText(extractText(summary, noise), MAX_SNIPPET_LENGTH) : "";
    return target && title ? [{ card, link, result: { ...target, title, snippet } }] : [];
  });
}

/** @param {Site} site */
export function readSignals({ signals }) {
  const names = /** @type {Signal[]} */ (Object.keys(signals));
  return names.filter((name) => document.querySelector(joinSelectors(signals[name] ?? [])));
}

/**
 * Returns the status that the markup of a page without results declares, or null.
 * @param {Site} site
 */
export function readDeclaredStatus({ challenge, empty }) {
  if (queryPreferred(document, challenge)) return "challenge";
  return queryPreferred(document, empty) ? "empty" : null;
}
