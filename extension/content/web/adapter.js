// The navigation controller's adapter for a search engine that is described by site rules.

import { getSurfaceRules, parseSearchUrl } from "../../common/search-urls.js";
import { isParsed, queryPreferred } from "../dom.js";
import { COMMON_FEATURES } from "../features/index.js";
import { recordAiAnswer } from "./blocks/ai-answer.js";
import { readBlockLink } from "./blocks/outward-links.js";
import { findBlocks } from "./blocks/selectors.js";
import { getOpenedDestination } from "./links.js";
import { findContainers, readDeclaredStatus, readSearch, readSignals } from "./reader.js";
import { ReaderSelector } from "./reader-selector.js";
import { saveScrubbedCopy } from "./scrubbed-copy.js";
import { recordSuggestions } from "./suggestions.js";

/** @import { ReaderName } from "./reader-selector.js" */
/** @import { SearchRoute } from "../../common/search-urls.js" */

// Advice needs the whole list, so a list is read in parts only if its stream stalls this long.
const STREAM_TIMEOUT_MS = 700;

/** @implements {SiteAdapter<SearchRoute>} */
export class SearchEngineAdapter {
  loadTimeoutMs = 3000;
  timeoutStartsAtLoad = true;
  observedAttributes = ["href"];
  scansPerFrame = false;
  /** Set by the entry point. */
  requestScan = () => {};
  /** @type {Element[]} */
  #containers = [];
  /** The joined result URLs of the latest scan. */
  #signature = "";
  /** @type {string | null} The signature of an ended view's list, until the site replaces it. */
  #staleSignature = null;
  /** @type {{reader: ReaderName} | null} Once a view is read structurally, it stays so. */
  #viewState = null;
  #readerSelector;
  #baseRules;

  /** @param {Site} site */
  constructor(site) {
    this.#baseRules = site;
    /** The rules of the current surface. */
    this.site = getSurfaceRules(site, parseSearchUrl(site, location)?.surface);
    this.#readerSelector = new ReaderSelector(this.site, () => this.requestScan());
  }

  getRoute() {
    const route = parseSearchUrl(this.#baseRules, location);
    if (route && route.surface !== this.site.surface) {
      this.site = getSurfaceRules(this.#baseRules, route.surface);
      this.#readerSelector = new ReaderSelector(this.site, () => this.requestScan());
    }
    return route;
  }

  /** @param {MutationRecord[]} records @param {boolean} isPending */
  shouldScan(records, isPending) {
    if (!isPending && this.#viewState && this.#viewState.reader !== "rules") {
      this.#readerSelector.scheduleStructuralRead();
      return false;
    }
    const previous = this.#containers;
    return (
      isPending ||
      records.some(({ target }) => previous.some((container) => container.contains(target))) ||
      findContainers(this.site).some((container) => !previous.includes(container))
    );
  }

  /** @param {SearchRoute} route */
  extractResults(route) {
    this.#containers = findContainers(this.site);
    const results = this.#readerSelector.readResults(() =>
      this.#isSubmitted(route) ? readSearch(this.site, route)?.page.query : undefined,
    );
    if (this.#viewState?.reader === "rules") this.#viewState.reader = this.#readerSelector.reader;
    return results;
  }

  extractSignals() {
    return readSignals(this.site);
  }

  /** @param {ExtractedResult[]} results @param {ScanState} state */
  isStale(results, { timedOut }) {
    this.#signature = results.map(({ result }) => result.url || result.title).join();
    const isStale = this.#signature === this.#staleSignature;
    if (!isStale || timedOut) this.#staleSignature = null;
    return isStale;
  }

  /** @param {SearchRoute} route @param {ScanState} state */
  getEmptyStatus(route, { timedOut }) {
    if (route.surface === "ai_mode" && findBlocks(this.site, "ai_overview").length)
      return "results";
    if (document.readyState === "loading") return null;
    // Without selectors, a search with no results is the likelier cause.
    const timeoutStatus = this.site.link.length ? "unreadable" : "empty";
    return (
      readDeclaredStatus(this.site) ?? (timedOut && this.#isSubmitted(route) ? timeoutStatus : null)
    );
  }

  /** @param {ScanState} state */
  getReadDelay({ forced }) {
    return forced || this.#containers.every(isParsed) ? 0 : STREAM_TIMEOUT_MS;
  }

  /** @param {SearchRoute} route @returns {ViewOptions | null} */
  getViewOptions(route) {
    const { site } = this;
    const search = readSearch(site, route);
    if (!search) return null;
    const state = { reader: this.#readerSelector.reader };
    this.#viewState = state;
    return {
      ...search,
      get reorder() {
        return state.reader === "rules" ? site.reorder : "offer";
      },
      getListFields: () => ({ reader: state.reader }),
      snapshotKey: JSON.stringify(search.page),
      features: [
        ...COMMON_FEATURES,
        (view) => recordSuggestions(view, site),
        (view) => recordAiAnswer(view, site),
      ],
      getDestination: (link, entry) => getOpenedDestination(site, link, entry),
      readBlockLink: (link) => readBlockLink(site, link),
      saveCopy: saveScrubbedCopy,
    };
  }

  /** @param {PageView | null} view */
  onListEnd(view) {
    if (view) this.#staleSignature = this.#signature;
    this.#viewState = null;
  }

  /** A home page also has a filled search box, while the user is typing. @param {SearchRoute} route */
  #isSubmitted({ query }) {
    return query || queryPreferred(document, this.site.search_box)?.matches(":not(:focus)");
  }
}
