// The navigation controller's adapter for YouTube.

import { mayRecord } from "../../common/scrub.js";
import { background } from "../background-client.js";
import { isParsed } from "../dom.js";
import { findListElement, hasUnknownCards, readCards } from "./cards.js";
import { getYouTubeFeatures } from "./features.js";
import { parseRoute, parseVideoId } from "./urls.js";

/** @import { YouTubeRoute } from "./urls.js" */

// YouTube renders a few cards at a time. The list is read this long after the first, while masked.
const RENDER_DELAY_MS = 24;

/** @implements {SiteAdapter<YouTubeRoute>} @implements {PageProbe<YouTubeRoute>} */
export class YouTubeAdapter {
  site = { id: "youtube", name: "YouTube" };
  loadTimeoutMs = 2500;
  timeoutStartsAtLoad = false;
  observedAttributes = ["href", "hidden"];
  scansPerFrame = true;
  reordersLists = true;
  /** The page was reached from an excluded search or card, and is not recorded either. */
  isExcluded = false;
  /** @type {Element | null} */
  #listElement = null;
  /** @type {ExtractedResult[]} */
  #lastResults = [];
  /**
   * Each link's values when last read.
   * @type {WeakMap<Element, {url: string, routeKey: string}>}
   */
  #lastReadByLink = new WeakMap();
  #routeKey = "";
  #isParsing = false;

  getRoute() {
    return parseRoute(location);
  }

  /**
   * The extension adds only styles and one frame, never cards.
   * @param {MutationRecord[]} records
   */
  shouldScan(records) {
    const list = this.#listElement;
    return (
      !list?.isConnected ||
      records.some(({ target }) => list.contains(target) || target.contains(list))
    );
  }

  /** @param {YouTubeRoute} route */
  extractResults(route) {
    const list = findListElement(route.surface);
    this.#listElement = list;
    this.#routeKey = JSON.stringify(route);
    return list && route.surface !== "shorts" ? readCards(list, route.surface) : [];
  }

  /** @param {ExtractedResult[]} results */
  isUnchanged(results) {
    const last = this.#lastResults;
    return (
      results.length === last.length &&
      results.every(
        ({ link, result }, index) =>
          link === last[index].link && result.url === last[index].result.url,
      )
    );
  }

  /**
   * After a navigation, the cards keep the previous page's videos until YouTube binds new ones.
   * @param {ExtractedResult[]} results
   * @param {ScanState} state
   */
  isStale(results, { hasResults }) {
    if (hasResults) return false;
    const staleResults = results.filter(({ link, result }) => {
      const last = this.#lastReadByLink.get(link);
      return last?.url === result.url && last.routeKey !== this.#routeKey;
    });
    return staleResults.length * 2 > results.length;
  }

  /** @param {YouTubeRoute} route @param {ScanState} state */
  getEmptyStatus({ surface }, { timedOut }) {
    if (surface === "shorts") return "empty";
    if (!timedOut) return null;
    return this.#listElement && hasUnknownCards(this.#listElement) ? "unreadable" : "empty";
  }

  /** @param {ScanState} state */
  getReadDelay({ forced, timedOut, hasResults }) {
    // A partial list cannot be ranked, so the read waits for the parser to finish it.
    const wasParsing = this.#isParsing;
    this.#isParsing = this.#listElement !== null && !isParsed(this.#listElement) && !timedOut;
    if (this.#isParsing) return null;
    return forced || wasParsing || hasResults ? 0 : RENDER_DELAY_MS;
  }

  /**
   * @param {YouTubeRoute} route
   * @param {PageView | null} previousView
   * @returns {ViewOptions | null}
   */
  getViewOptions(route, previousView) {
    const page = this.getExpectedPage(route, previousView);
    this.isExcluded = page === null;
    if (!page) return null;
    return {
      page,
      reorder: "css",
      snapshotKey: JSON.stringify(route),
      searchUrl: `${location.origin}/results?search_query=`,
      features: getYouTubeFeatures(route.surface),
      getDestination: (link, { result }) =>
        parseVideoId(link.href) === result.video?.id ? result.url : null,
    };
  }

  /** @param {YouTubeRoute} route @param {PageView | null} previousView */
  getExpectedPage(route, previousView) {
    if (this.#isRouteExcluded(route, previousView)) return null;
    return { site: "youtube", ...route, source: previousView?.status ? previousView.id : null };
  }

  /** @param {ExtractedResult[]} results @param {YouTubeRoute} route */
  onRead(results, route) {
    const routeKey = JSON.stringify(route);
    this.#lastResults = results;
    for (const { link, result } of results)
      this.#lastReadByLink.set(link, { url: result.url, routeKey });
  }

  onListEnd() {
    this.#lastResults = [];
  }

  /** @param {YouTubeRoute} route @param {PageView | null} previousView */
  #isRouteExcluded({ surface, url }, previousView) {
    const isVideoPage = surface === "watch" || surface === "shorts";
    const query = previousView?.options.page.query;
    const source = [...(previousView?.list.results.values() ?? [])].find(
      (result) => result.url === url,
    );
    const settings = background.status?.settings;
    const hasExcludedWord =
      mayRecord(settings, {}) && !mayRecord(settings, { query, title: source?.title });
    return isVideoPage && (query || source ? hasExcludedWord : this.isExcluded);
  }
}
