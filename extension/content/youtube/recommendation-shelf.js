// Recommended videos, in a frame above YouTube's list: YouTube binds data to the list's children by
// index. The frame's height is computed in advance, so the list does not shift as it loads.

import { background } from "../background-client.js";
import { ExtensionFrame } from "../frames/extension-frame.js";
import { readPageTheme } from "../frames/theme.js";
import { findListElement } from "./cards.js";
import { getSelector } from "./selectors.js";

const SEEN_AFTER_MS = 1000;
const STRIP_HEADING_WIDTH = 180;
const MIN_STRIP_CARD_WIDTH = 300;
const MIN_TILE_WIDTH = 200;

/** @implements {ViewFeature} */
export class RecommendationShelf {
  #host = document.createElement("div");
  #root = this.#host.attachShadow({ mode: "closed" });
  /** @type {ExtensionFrame | null} */
  #frame = null;
  /** @type {Set<string>} */
  #seenVideoIds = new Set();
  /** @type {Protocol.Offer[]} */
  #shownOffers = [];
  #seenTimer = 0;
  #visibilityObserver = new IntersectionObserver((changes) => this.#handleIntersections(changes), {
    threshold: 0.5,
  });
  #isAskingConsent = false;
  /** @type {Promise<void> | null} */
  #pendingFetch = null;
  #view;
  #surface;

  /** @param {PageView} view @param {Surface} surface */
  constructor(view, surface) {
    this.#view = view;
    this.#surface = surface;
    this.#host.style.cssText = "width: 100%; flex: none; container-type: inline-size";
    background.addListener((message) => {
      if (message.kind === "status") this.onRender(false);
    }, view.disposeSignal);
    view.disposeSignal.addEventListener("abort", () => this.#removeFrame());
    addEventListener("resize", () => this.onRender(false), { signal: view.endSignal });
  }

  onRead() {
    this.#fetchVideos();
  }

  /** @param {boolean} mayShift Whether the list may be shifted to make room. */
  onRender(mayShift) {
    const view = this.#view;
    if (view.disposeSignal.aborted || !(mayShift || this.#frame)) return;
    const { rankingState } = view;
    const consent = background.status?.settings?.fetch_videos ?? null;
    const list = findListElement(this.#surface)?.querySelector(getSelector("items"));
    const wouldFetch = rankingState.intent === "repeat" || rankingState.intent === "exploratory";
    const hasShelf = ["home", "search", "watch"].includes(this.#surface);
    this.#isAskingConsent =
      consent === null && (mayShift ? wouldFetch && hasShelf : this.#isAskingConsent);
    const offers = this.#getUnlistedOffers();
    const shouldShow =
      view.isRecordable &&
      !rankingState.blind &&
      !rankingState.undone &&
      (offers.length || this.#isAskingConsent);
    view.offersInPage = Boolean(list && shouldShow) || rankingState.undone;
    if (!list || !shouldShow) return this.#removeFrame();

    if (!this.#host.isConnected) list.before(this.#host);
    const { layout, columns } = selectShelfLayout(list, this.#host.clientWidth, offers.length);
    /** @type {VideosState} */
    const state = {
      page: view.id,
      theme: readPageTheme(),
      intent: rankingState.intent ?? "unsure",
      offers: layout === "column" ? offers : offers.slice(0, columns),
      layout,
      columns,
      thumbnails: consent === true,
      asking: this.#isAskingConsent,
    };
    this.#frame ??= new ExtensionFrame(
      "Berrypick: more videos",
      (action) => this.#handleAction(action),
      {
        file: "videos.html",
        root: this.#root,
      },
    );
    this.#frame.element.style.cssText = `display: block; border: 0; width: 100%;
      height: ${computeShelfHeight(state)}; color-scheme: ${state.theme.dark ? "dark" : "light"}`;
    this.#frame.showState(state);
    this.#visibilityObserver.disconnect();
    this.#visibilityObserver.observe(this.#host);
    this.#shownOffers = state.offers;
  }

  /** Has the background run the daemon's scheduled fetches, one at a time, until disposal. */
  #fetchVideos() {
    const view = this.#view;
    const mayFetch = () =>
      background.status?.settings?.fetch_videos && view.isRecordable && !view.disposeSignal.aborted;
    const fetchAll = async () => {
      while (mayFetch() && (await background.sendMessage({ kind: "fetch-videos", page: view.id })));
    };
    this.#pendingFetch ??= fetchAll().then(() => {
      this.#pendingFetch = null;
    });
    return this.#pendingFetch;
  }

  /** Returns the offers that are not in YouTube's own list. */
  #getUnlistedOffers() {
    const { rankingState, list } = this.#view;
    const listed = new Set([...list.results.values()].map(({ url }) => url));
    return rankingState.offers.filter(({ url }) => !listed.has(url));
  }

  /** @param {FrameAction} action */
  async #handleAction(action) {
    const view = this.#view;
    if (action.do === "record" && action.event.type === "dismissed") {
      const { video } = action.event;
      view.rankingState.offers = view.rankingState.offers.filter(
        (offer) => offer.video?.id !== video,
      );
      view.recordEvent(action.event);
      this.onRender(false);
    } else if (action.do === "close") {
      // The consent question was answered, so the user expects to see the result.
      await background.refreshStatus();
      await this.#fetchVideos();
      const request = /** @type {const} */ ({ type: "video_offers", page: view.id });
      view.rankingState.offers =
        (await background.sendMessage({ kind: "ask", request })) ?? view.rankingState.offers;
      this.onRender(true);
    }
  }

  /** @param {IntersectionObserverEntry[]} changes */
  #handleIntersections(changes) {
    clearTimeout(this.#seenTimer);
    if ((changes.at(-1)?.intersectionRatio ?? 0) < 0.5) return;
    this.#seenTimer = setTimeout(() => this.#recordSeenOffers(), SEEN_AFTER_MS);
  }

  #recordSeenOffers() {
    const videos = this.#shownOffers.flatMap(({ video }) => video?.id ?? []);
    const newVideoIds = videos.filter((video) => !this.#seenVideoIds.has(video));
    for (const video of newVideoIds) this.#seenVideoIds.add(video);
    if (newVideoIds.length) this.#view.recordEvent({ type: "offers_seen", videos: newVideoIds });
  }

  #removeFrame() {
    clearTimeout(this.#seenTimer);
    this.#visibilityObserver.disconnect();
    this.#frame?.remove();
    this.#frame = null;
    this.#host.remove();
  }
}

/**
 * Selects tiles only if they fill a row, else one strip of small cards, else a column of them.
 * @param {Element} list
 * @param {number} width The shelf's width in pixels.
 * @param {number} offerCount
 * @returns {Pick<VideosState, "layout" | "columns">}
 */
function selectShelfLayout(list, width, offerCount) {
  const perRow = getComputedStyle(list).getPropertyValue("--ytd-rich-grid-items-per-row");
  const tileCount = Number(perRow) || Math.min(4, Math.floor(width / MIN_TILE_WIDTH));
  if (tileCount > 2 && offerCount >= tileCount) return { layout: "row", columns: tileCount };
  const capacity = Math.floor((width - STRIP_HEADING_WIDTH) / MIN_STRIP_CARD_WIDTH);
  if (capacity >= Math.max(1, offerCount)) return { layout: "strip", columns: offerCount };
  const isRowFull = tileCount > 1 && offerCount > 1 && width >= 3 * MIN_TILE_WIDTH;
  return isRowFull
    ? { layout: "row", columns: Math.min(tileCount, offerCount) }
    : { layout: "column", columns: 1 };
}

/** Returns a CSS length. The sizes must match ui/frame/videos.css. @param {VideosState} state */
function computeShelfHeight({ offers, layout, columns, thumbnails, asking }) {
  const baseHeight = 16 + (asking ? (layout === "column" ? 108 : 56) : 0);
  if (!offers.length) return `${baseHeight}px`;
  if (layout === "strip") return `${baseHeight + 84}px`;
  const fixedHeight = baseHeight + 32;
  if (layout === "column") return `${fixedHeight + offers.length * (thumbnails ? 102 : 80)}px`;
  const thumbnailHeight = thumbnails ? `(100cqw / ${columns} - 16px) * 9 / 16 + 8px` : "0px";
  return `calc(${fixedHeight + 96}px + ${thumbnailHeight})`;
}
