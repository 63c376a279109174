// Reads a result list without selectors: it is the best group of links that have the same
// presentation, are stacked in one column, and each have some text of their own.

import { MAX_TITLE_LENGTH, truncateText } from "../../text.js";
import { findDisplayedHost, resolveDestination } from "../links.js";
import { MAX_RESULTS, MAX_SNIPPET_LENGTH } from "../reader.js";
import { hasAdAttribute, hasAdLabel, startsWithAdLabel } from "./ads.js";
import { findTitleLinks, isAddress, readTextLines } from "./titles.js";

/** @import { TextLine, TitleLink } from "./titles.js" */
/** @typedef {TitleLink & {card: HTMLElement, lines: TextLine[], snippet: string}} ListItem */

const COLUMN_TOLERANCE_PX = 48;
const MAX_CARD_HEIGHT_PX = 800;
const MAX_EXTRA_DEPTH = 7;
const MARKUP_DEPTH = 6;
const MIN_MARKUP_SIMILARITY = 0.5;
const MIN_SNIPPET_LENGTH = 20;
const FULL_SNIPPET_LENGTH = 100;
const MIN_RESULT_COUNT = 2;
// A shorter list must mention the query, or it may be a page's tips or promotions.
const MIN_UNRELATED_RESULT_COUNT = 6;

/** @template T @param {T[]} items @param {(item: T) => number} getScore */
function findMaximum(items, getScore) {
  const scores = items.map(getScore);
  return items[scores.indexOf(Math.max(...scores))];
}

/** Without a heading, only its parent tells a title from other links. @param {TitleLink} title */
function getRoleKey({ link: { parentElement }, heading, isInternal }) {
  const role = heading?.localName ?? `${parentElement?.localName}.${parentElement?.classList[0]}`;
  return [role, isInternal].join();
}

/**
 * Returns the groups of titles that could each be one list. A group includes a single larger
 * title of its role, since a site may enlarge its top result.
 * @param {TitleLink[]} titles
 */
function groupTitles(titles) {
  return [...Map.groupBy(titles, getRoleKey).values()].flatMap((group) =>
    [...Map.groupBy(group, ({ line }) => line.fontSize)]
      .filter(([, sameSize]) => sameSize.length >= MIN_RESULT_COUNT)
      .map(([fontSize, sameSize]) => {
        const notSmaller = group.filter(({ line }) => line.fontSize >= fontSize);
        return notSmaller.length <= sameSize.length + 1 ? notSmaller : sameSize;
      }),
  );
}

/** Returns the titles of the most populated column. @param {TitleLink[]} titles */
function selectColumn(titles) {
  const edge = getComputedStyle(titles[0].link).direction === "rtl" ? "right" : "left";
  const edges = [...new Set(titles.map(({ box }) => Math.round(box[edge])))];
  /** @param {number} x @param {number} tolerance */
  const selectNear = (x, tolerance) =>
    titles.filter(({ box }) => Math.abs(box[edge] - x) <= tolerance);
  const columnEdge = findMaximum(edges, (x) => selectNear(x, 1).length);
  return selectNear(columnEdge, COLUMN_TOLERANCE_PX);
}

/** Returns the tag names and classes around `title`. @param {TitleLink} title */
function getMarkupTokens({ line }) {
  /** @type {Set<string>} */
  const tokens = new Set();
  /** @type {Element | null} */
  let element = line.element;
  for (let depth = 0; element && depth < MARKUP_DEPTH; depth++) {
    tokens.add(`${element.localName}<${element.parentElement?.localName}`);
    for (const name of element.classList) tokens.add(`.${name}`);
    element = element.parentElement;
  }
  return tokens;
}

/** Returns the titles whose markup resembles the most typical one's. @param {TitleLink[]} titles */
function selectSimilarMarkup(titles) {
  const tokenSets = titles.map(getMarkupTokens);
  const occurrences = Map.groupBy(
    tokenSets.flatMap((tokens) => [...tokens]),
    (token) => token,
  );
  const typicalTokens = findMaximum(
    tokenSets,
    (tokens) =>
      [...tokens].reduce((sum, token) => sum + (occurrences.get(token)?.length ?? 0), 0) /
      tokens.size,
  );
  return titles.filter((_, index) => {
    const tokens = tokenSets[index];
    const sharedCount = [...tokens].filter((token) => typicalTokens.has(token)).length;
    return sharedCount >= MIN_MARKUP_SIMILARITY * Math.min(tokens.size, typicalTokens.size);
  });
}

/**
 * Omits titles that are nested much deeper than the median, as in answers to related questions.
 * @param {TitleLink[]} titles
 */
function omitNestedTitles(titles) {
  /** @type {(element: Element) => number} */
  const getDepth = ({ parentElement }) => (parentElement ? getDepth(parentElement) + 1 : 0);
  const depths = titles.map(({ link }) => getDepth(link));
  const medianDepth = depths.toSorted((a, b) => a - b)[(depths.length - 1) >> 1];
  return titles.filter((_, index) => depths[index] <= medianDepth + MAX_EXTRA_DEPTH);
}

/** Returns how many of `titles` each element contains. @param {TitleLink[]} titles */
function countTitlesByAncestor(titles) {
  /** @type {Map<Element, number>} */
  const counts = new Map();
  for (const { link } of titles) {
    for (let box = link.parentElement; box; box = box.parentElement) {
      counts.set(box, (counts.get(box) ?? 0) + 1);
    }
  }
  return counts;
}

/** @param {TitleLink} title @param {Map<Element, number>} titleCounts @returns {ListItem} */
function buildListItem(title, titleCounts) {
  /** @type {HTMLElement} */
  let card = title.link;
  for (let box = card.parentElement; box && titleCounts.get(box) === 1; box = box.parentElement) {
    if (box.offsetHeight > MAX_CARD_HEIGHT_PX && card.offsetHeight > 2 * title.box.height) break;
    card = box;
  }
  const lines = readTextLines(card);
  // In a table or a description list, a result continues in the following rows.
  let row = card.matches("tr, dt") ? card.nextElementSibling : null;
  for (; row instanceof HTMLElement && !titleCounts.has(row); row = row.nextElementSibling) {
    lines.push(...readTextLines(row));
  }
  const bodyTexts = lines
    .filter((line) => !isAddress(line) && !line.element.contains(title.line.element))
    .map(({ text }) => text);
  const snippet = findMaximum(bodyTexts, (text) => text.length) ?? "";
  return { ...title, card, lines, snippet };
}

/** @param {ListItem} item @param {Map<Element, number>} titleCounts @param {number} listLength */
function isAd({ card, link, line }, titleCounts, listLength) {
  if (link.relList.contains("sponsored") || hasAdLabel(card, line.element)) return true;
  for (let box = link.parentElement; box; box = box.parentElement) {
    const titleCount = titleCounts.get(box) ?? 0;
    if (titleCount > 1 && titleCount * 2 > listLength) break;
    if (hasAdAttribute(box) || (titleCount > 1 && startsWithAdLabel(box))) return true;
  }
  return false;
}

/** @param {TitleLink[]} titles Links of the same style. */
function buildList(titles) {
  const members = omitNestedTitles(selectSimilarMarkup(selectColumn(titles)))
    .filter(({ link }, index, all) => link.href !== all[index - 1]?.link.href)
    .slice(0, MAX_RESULTS);
  const titleCounts = countTitlesByAncestor(members);
  return members
    .map((title) => buildListItem(title, titleCounts))
    .filter((item) => !isAd(item, titleCounts, members.length));
}

/** @param {ListItem} item */
function scoreItem({ heading, line, lines, snippet }) {
  const snippetSize = lines.find(({ text }) => text === snippet)?.fontSize ?? line.fontSize;
  const prominence =
    1 + Number(heading !== null) + Number(line.fontSize > snippetSize || line.isBold);
  const completeness = Math.min(1, snippet.length / FULL_SNIPPET_LENGTH);
  const titleQuality = isAddress(line) ? 0.3 : Math.min(1, 0.4 + line.text.length / 40);
  return prominence ** 2 * completeness * titleQuality;
}

/** @param {Site} site @param {ListItem[]} items @param {string} query */
function isResultList(site, items, query) {
  const described = items.filter(({ snippet }) => snippet.length >= MIN_SNIPPET_LENGTH);
  if (described.length < Math.max(MIN_RESULT_COUNT, items.length / 2)) return false;
  // An engine's links to itself are results only if they redirect to a displayed address.
  if (items[0].isInternal && !site.same_host_results) {
    const redirectCount = items.filter(({ card }) => findDisplayedHost(site, card)).length;
    if (redirectCount * 2 < items.length) return false;
  }
  if (described.length >= MIN_UNRELATED_RESULT_COUNT) return true;
  const text = items.flatMap(({ lines }) => lines.map((line) => line.text.toLowerCase())).join(" ");
  const segments = new Intl.Segmenter(undefined, { granularity: "word" }).segment(query);
  const terms = [...segments].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  const matchCount = terms.filter((term) => text.includes(term.toLowerCase())).length;
  return matchCount * 2 >= terms.length;
}

/** Returns the link's text, unless the link is only a label beside the title. @param {ListItem} item */
function getTitle({ heading, line, lines, link }) {
  const isTitle = (/** @type {TextLine} */ other) =>
    !other.element.contains(link) && other.fontSize > line.fontSize * 1.1;
  return ((!heading && lines.find(isTitle)) || line).text;
}

/** Needs layout. @param {Site} site @param {string} query @returns {ExtractedResult[]} */
export function readStructuralResults(site, query) {
  const lists = groupTitles(findTitleLinks(site))
    .map(buildList)
    .filter((items) => isResultList(site, items, query));
  const bestList = findMaximum(lists, (items) =>
    items.reduce((sum, item) => sum + scoreItem(item), 0),
  );
  return (bestList ?? []).flatMap((item) => {
    const { card, link } = item;
    const target = resolveDestination(site, link, card);
    const title = truncateText(getTitle(item), MAX_TITLE_LENGTH);
    const snippet = truncateText(item.snippet, MAX_SNIPPET_LENGTH);
    return target ? [{ card, link, result: { ...target, title, snippet } }] : [];
  });
}
