// Chooses between a site's selectors and the structural reader. The latter needs layout, so it runs
// only when the selectors are absent, find nothing, or evidently miss most of the list.

import { isParsed, joinSelectors } from "../dom.js";
import { resolveUnknownRedirects } from "./links.js";
import { findContainers, readDeclaredStatus, readResults } from "./reader.js";
import { readStructuralResults } from "./structural/reader.js";

/** @typedef {NonNullable<Protocol.ListRead["reader"]>} ReaderName */

// A client-rendered list has this long to appear before the site's selectors are doubted.
const FALLBACK_DELAY_MS = 500;
const STRUCTURAL_DELAY_MS = 100;
// On a page that mutates constantly, the structural reader uses at most this share of the time.
const MAX_CPU_FRACTION = 0.1;
const MAX_PARTIAL_RESULT_COUNT = 5;

/** Returns the length of a list of which `count` results are only a few. @param {number} count */
const getMinFullCount = (count) => Math.max(2 * count + 1, count + 3);

/** @param {Element} link */
const getLinkShape = (link) =>
  [link.parentElement?.localName, link.querySelector("h2, h3")?.localName].join();

/**
 * Whether many links outside `results` resemble theirs. Reads no text and needs no layout.
 * @param {Site} site
 * @param {ExtractedResult[]} results
 */
function mayBePartial(site, results) {
  if (results.length > MAX_PARTIAL_RESULT_COUNT || !findContainers(site).every(isParsed))
    return false;
  const shapes = new Set(results.map(({ link }) => getLinkShape(link)));
  const exclude = joinSelectors([...site.exclude, "nav", "header", "footer"]);
  const similarLinks = [...document.links].filter(
    (link) =>
      shapes.has(getLinkShape(link)) &&
      !link.closest(exclude) &&
      !results.some(({ card }) => card.contains(link)),
  );
  return results.length + similarLinks.length >= getMinFullCount(results.length);
}

export class ReaderSelector {
  /** @type {ReaderName} The reader of the latest results. */
  reader = "rules";
  /** @type {ExtractedResult[]} */
  #structuralResults = [];
  /** @type {Element | undefined} The selectors' first link when the structural reader last ran. */
  #comparedLink;
  #isReadDue = false;
  #readTimer = 0;
  #readDurationMs = 0;
  #site;
  #requestScan;

  /** @param {Site} site @param {() => void} requestScan */
  constructor(site, requestScan) {
    this.#site = site;
    this.#requestScan = requestScan;
  }

  /** @param {() => string | undefined} getQuery Returns the submitted query, if there is one. */
  readResults(getQuery) {
    const site = this.#site;
    const ruleResults = readResults(site);
    const structuralResults = this.#readStructuralResults(ruleResults, getQuery);
    const useStructural =
      structuralResults.length >= (ruleResults.length ? getMinFullCount(ruleResults.length) : 1);
    if (!useStructural) this.reader = "rules";
    else this.reader = site.link.length ? "fallback" : "structural";
    return resolveUnknownRedirects(site, useStructural ? structuralResults : ruleResults);
  }

  /** Requests a scan that runs the structural reader, unless one is already scheduled. */
  scheduleStructuralRead() {
    const minDelayMs = this.#site.link.length ? FALLBACK_DELAY_MS : STRUCTURAL_DELAY_MS;
    this.#readTimer ||= setTimeout(
      () => {
        this.#readTimer = 0;
        this.#isReadDue = true;
        this.#requestScan();
      },
      Math.max(minDelayMs, this.#readDurationMs / MAX_CPU_FRACTION),
    );
  }

  /** @param {ExtractedResult[]} ruleResults @param {() => string | undefined} getQuery */
  #readStructuralResults(ruleResults, getQuery) {
    const site = this.#site;
    const isReadDue = this.#isReadDue;
    this.#isReadDue = false;
    const isNeeded = ruleResults.length
      ? mayBePartial(site, ruleResults)
      : document.readyState !== "loading" && !readDeclaredStatus(site);
    // An AI Mode answer may have no list.
    const query = isNeeded && site.surface !== "ai_mode" && getQuery();
    if (!query) {
      clearTimeout(this.#readTimer);
      this.#readTimer = 0;
      return [];
    }
    const firstLink = ruleResults[0]?.link;
    // A partial list is compared at once, since recording it would fix the wrong ranks.
    if (isReadDue || (firstLink && firstLink !== this.#comparedLink)) {
      const startTime = performance.now();
      this.#structuralResults = readStructuralResults(site, query);
      this.#readDurationMs = performance.now() - startTime;
      this.#comparedLink = firstLink;
    } else {
      this.scheduleStructuralRead();
    }
    const results = this.#structuralResults;
    return results.every(({ link }) => link.isConnected) ? results : [];
  }
}
