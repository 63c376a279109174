// Reads video cards, in old and new markup. YouTube reuses a card for other videos, so a cached
// result is valid only while the card's link and text are unchanged.

import { queryPreferred } from "../dom.js";
import { MAX_TITLE_LENGTH, truncateText } from "../text.js";
import { getSelector } from "./selectors.js";
import { buildWatchUrl, parseChannelUrl, parseVideoId } from "./urls.js";

/** @typedef {ExtractedResult & {result: {video: Protocol.Video}}} VideoCard */

/** @param {Element | null} element */
const extractText = (element) => truncateText(element?.textContent ?? "", MAX_TITLE_LENGTH);

/** Returns the visible element that contains the list of `surface`. @param {Surface} surface */
export function findListElement(surface) {
  const lists = [...document.querySelectorAll(YOUTUBE.surfaces[surface].list)];
  if (!lists.length && !document.querySelector(getSelector("app"))) return document.body;
  return lists.find((list) => !list.closest("[hidden]")) ?? null;
}

/** @param {Element} card */
function readDuration(card) {
  const badges = [...card.querySelectorAll(getSelector("badge"))].map(extractText);
  const durationText = badges.find((text) => /^\d{1,3}([:.]\d\d){1,2}$/.test(text));
  return durationText?.split(/[:.]/).reduce((total, part) => total * 60 + Number(part), 0);
}

/** Returns the fields of a row of details, without delimiters. @param {Element | null} row */
const getRowFields = (row) =>
  [...(row?.children ?? [])].filter((field) => /[\p{L}\p{N}]/u.test(field.textContent ?? ""));

/**
 * @param {Element} card
 * @param {Element | null} channelHeading The heading of a channel's own page.
 * @param {boolean} isLive
 */
function readChannel(card, channelHeading, isLive) {
  const link = card.querySelector(getSelector("channel_link"));
  if (channelHeading && !link)
    return { channel: extractText(channelHeading), ...parseChannelUrl(location.href) };
  const byline = queryPreferred(card, YOUTUBE.channel);
  const fields = getRowFields(byline);
  // The channel may share its row with the views and the age, or with a live stream's audience.
  const isSharedRow = fields.length >= (isLive ? 2 : 3);
  const hasChannelName =
    isSharedRow || link || byline?.closest("ytd-channel-name") || byline?.nextElementSibling;
  const name = byline?.querySelector("a") ?? (isSharedRow ? fields[0] : byline);
  return {
    channel: extractText(hasChannelName ? name : null) || undefined,
    ...parseChannelUrl(link?.getAttribute("href") ?? ""),
  };
}

/** @type {WeakMap<Element, {text: string | null, href: string | null, extracted: VideoCard}>} */
const cardCache = new WeakMap();

/** @param {Element} element @param {Element | null} channelHeading @returns {VideoCard | null} */
function readCard(element, channelHeading) {
  const [cached, text] = [cardCache.get(element), element.textContent];
  const cachedLink = cached?.extracted.link;
  if (
    cached?.text === text &&
    cachedLink?.isConnected &&
    cached.href === cachedLink.getAttribute("href")
  ) {
    return cached.extracted;
  }
  const link = /** @type {HTMLAnchorElement | null} */ (element.querySelector(getSelector("link")));
  const title = queryPreferred(element, YOUTUBE.title);
  const id = link && parseVideoId(link.href);
  if (!id || !title || !extractText(title) || element.querySelector(getSelector("playlist")))
    return null;
  const isLive = element.querySelector(getSelector("live")) !== null;
  /** @type {Protocol.Video} */
  const video = {
    id,
    ...readChannel(element, channelHeading, isLive),
    duration: readDuration(element),
    live: isLive,
    short: link.pathname.startsWith("/shorts/"),
    started: element.querySelector(getSelector("started")) !== null,
    paywalled: element.querySelector(getSelector("paywalled")) !== null,
  };
  const card = /** @type {HTMLElement} */ (element.closest(getSelector("cell")) ?? element);
  const extracted = {
    card,
    cell: card,
    link,
    result: { url: buildWatchUrl(id), title: extractText(title), video },
  };
  cardCache.set(element, { text, href: link.getAttribute("href"), extracted });
  return extracted;
}

/** @param {Element} list @param {Surface} surface @returns {VideoCard[]} */
export function readCards(list, surface) {
  const channelHeading =
    surface === "channel" ? queryPreferred(list, YOUTUBE.channel_heading) : null;
  const [cardSelector, excludedSelector, shelfSelector] = [
    getSelector("card"),
    getSelector("not_a_card"),
    getSelector("shelf"),
  ];
  // In a grid, a shelf that moved would leave a gap in a row.
  const isColumn = surface === "search" || surface === "watch";
  /** @type {Element | null} */
  let lastShelf = null;
  return [...list.querySelectorAll(cardSelector)].flatMap((element) => {
    if (element.closest(excludedSelector) || element.parentElement?.closest(cardSelector))
      return [];
    const extracted = readCard(element, channelHeading);
    const shelf = extracted && /** @type {HTMLElement | null} */ (element.closest(shelfSelector));
    if (!shelf) return extracted ?? [];
    const isShelfLead =
      isColumn && shelf !== lastShelf && !shelf.parentElement?.closest(shelfSelector);
    lastShelf = shelf;
    /** @type {Protocol.Video} */
    const video = { ...extracted.result.video, shelf: isShelfLead ? "lead" : "member" };
    return {
      ...extracted,
      card: isShelfLead ? shelf : extracted.card,
      shelf,
      result: { ...extracted.result, video },
    };
  });
}

/** Whether `list` has video links outside every known kind of card. @param {Element} list */
export function hasUnknownCards(list) {
  const knownSelector = `${getSelector("card")},${getSelector("not_a_card")}`;
  return [...list.querySelectorAll(getSelector("link"))].some(
    (link) => !link.closest(knownSelector),
  );
}
