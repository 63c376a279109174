// Reads the links outside the result list that lead to other sites.

import { joinSelectors } from "../../dom.js";
import { MAX_TITLE_LENGTH, truncateText } from "../../text.js";
import { isOutwardUrl, resolveDestination } from "../links.js";
import { extractText, readAriaTitle } from "../reader.js";
import { hasAdAttribute, hasAdLabel } from "../structural/ads.js";
import { findEnclosingBlock } from "./selectors.js";

// These hold the site's links to accounts, mail and policies, which are no part of a search.
const LANDMARKS = "header, footer, nav, [role=banner], [role=contentinfo], [role=navigation]";
const MAX_LINKS_PER_CARD = 6;

/** Returns the largest element around `link` whose links all share its URL. @param {HTMLAnchorElement} link */
function findLinkCard(link) {
  const card = link.parentElement?.closest("li") ?? link.parentElement ?? link;
  return [...card.querySelectorAll("a")].every(({ href }) => href === link.href) ? card : link;
}

/** @param {Site} site @param {HTMLAnchorElement} link @param {Element | undefined} block */
function isIgnoredLink(site, link, block) {
  if (link.relList.contains("sponsored") || link.closest(joinSelectors(site.ignored))) return true;
  // Without `ignored`, the rules do not tell ads from the other elements in `exclude`.
  const otherSelectors = [LANDMARKS, ...(site.ignored.length ? [] : site.exclude)];
  if (!block && link.closest(joinSelectors(otherSelectors))) return true;
  const root = block ?? document.body;
  for (let box = link.parentElement; box && box !== root; box = box.parentElement) {
    if (hasAdAttribute(box)) return true;
    const isCard = box.getElementsByTagName("a").length <= MAX_LINKS_PER_CARD;
    if (isCard && hasAdLabel(box, link.querySelector("h2, h3, [role=heading]") ?? link))
      return true;
  }
  return false;
}

/** @param {HTMLAnchorElement} link */
function readTitle(link) {
  /** @param {Element} element */
  const readText = (element) =>
    truncateText(extractText(element, "style, script, svg"), MAX_TITLE_LENGTH);
  const heading = link.querySelector("h2, h3, [role=heading]");
  return readText(heading ?? link) || readAriaTitle(link) || readText(findLinkCard(link));
}

/**
 * Returns the destination and title of `link`, or null for an ad or one of the site's own links.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 * @param {Element} [block]
 * @returns {Protocol.Citation | null}
 */
function readOutwardLink(site, link, block) {
  const destination = resolveDestination(site, link, findLinkCard(link));
  if (!destination || (destination.url && !isOutwardUrl(site, destination.url))) return null;
  return isIgnoredLink(site, link, block) ? null : { ...destination, title: readTitle(link) };
}

/** @param {Protocol.Citation} citation */
export const getCitationKey = ({ url, title, host_only }) => (host_only ? `${url} ${title}` : url);

/**
 * Returns the distinct sources of `links`. A source that is linked more than once, as by a footnote
 * and a card, gets the longest of its titles.
 * @param {Site} site
 * @param {HTMLAnchorElement[]} links
 * @param {Element} [block]
 */
export function readSources(site, links, block) {
  const sources = links.flatMap((link) => readOutwardLink(site, link, block) ?? []);
  return Array.from(
    Map.groupBy(sources, getCitationKey).values(),
    (copies) => copies.toSorted((a, b) => (b.title?.length ?? 0) - (a.title?.length ?? 0))[0],
  );
}

/**
 * Describes a clicked link outside the results, or returns null if opening it is not a visit.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 * @returns {BlockLink | null}
 */
export function readBlockLink(site, link) {
  const block = findEnclosingBlock(site, link);
  const source = readOutwardLink(site, link, block?.element);
  if (!source) return null;
  const siblings = block && !source.host_only ? [...block.element.querySelectorAll("a")] : [];
  const { title = "" } =
    readSources(site, siblings, block?.element).find(({ url }) => url === source.url) ?? source;
  // As for a result, an unknown destination is the link's origin until the visit lands.
  return { ...source, url: source.url || link.origin, title, block: block?.kind ?? "other" };
}
