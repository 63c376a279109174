// The checks on a search engine's page that are cheap enough to run before its first paint.

import { getExpectedSearch } from "../../common/search-urls.js";
import { joinSelectors } from "../dom.js";

/** @import { SearchRoute } from "../../common/search-urls.js" */

const SAMPLE_LENGTH = 60;

/** Whether the middle of one element's text occurs in another's. @param {Element[]} elements */
function hasRepeatedText(elements) {
  const texts = elements
    .filter((element, index) => !elements.slice(0, index).some((outer) => outer.contains(element)))
    .map((element) => element.textContent ?? "")
    .filter((text) => text.length >= SAMPLE_LENGTH);
  return texts.some((text, index) => {
    const start = (text.length - SAMPLE_LENGTH) >> 1;
    const sample = text.slice(start, start + SAMPLE_LENGTH);
    return texts.slice(0, index).some((earlier) => earlier.includes(sample));
  });
}

/** @param {Site} site @returns {PageProbe<SearchRoute>} */
export function createSearchProbe(site) {
  const resultLink = `${joinSelectors(site.result)} a[href], a${joinSelectors(site.result)}`;
  // A bare id selector is a hash lookup, while one inside `:is` traverses the document.
  const selectors = site.container.map((selector) =>
    /^#[a-z][\w-]*$/i.test(selector) ? selector : joinSelectors([selector]),
  );
  const findListElements = () =>
    selectors
      .flatMap((selector) => [...document.querySelectorAll(selector)])
      .filter((list) => list.querySelector(resultLink));
  return {
    reordersLists: site.reorder !== "offer" && site.link.length > 0,
    getExpectedPage: (route) => getExpectedSearch(site, route),
    findListElements,
    hasRepeatedSnippet: () =>
      hasRepeatedText(
        findListElements().flatMap((list) => [
          ...list.querySelectorAll(joinSelectors(site.snippet)),
        ]),
      ),
  };
}
