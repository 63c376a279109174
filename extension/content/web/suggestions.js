// Records the search engine's own related searches and questions.

import { mayRecord } from "../../common/scrub.js";
import { background } from "../background-client.js";
import { joinSelectors } from "../dom.js";
import { MAX_QUERY_LENGTH, truncateText } from "../text.js";
import { extractText } from "./reader.js";

const MAX_SUGGESTIONS = 32;

/** Returns the search that `element` links to, or else its text. @param {Site} site @param {Element} element */
function readQuery(site, element) {
  const parameters = new URLSearchParams(element.closest("a")?.search);
  const linkedQuery = site.query.map((name) => parameters.get(name)).find(Boolean);
  const text = linkedQuery ?? extractText(element, "style, script, svg");
  return truncateText(text.replaceAll("\u200b", ""), MAX_QUERY_LENGTH);
}

/** @param {Site} site @returns {Protocol.Suggestion[]} */
export function readSuggestions(site) {
  const questionSelector = joinSelectors(site.related_questions);
  const selector = joinSelectors([...site.related_searches, ...site.related_questions]);
  return Array.from(document.querySelectorAll(selector), (element) => ({
    query: readQuery(site, element),
    kind: element.matches(questionSelector) ? "question" : "related",
  }));
}

/** @param {PageView} view @param {Site} site @returns {ViewFeature} */
export function recordSuggestions(view, site) {
  const knownQueries = new Set(["", view.options.page.query]);
  const recordNewSuggestions = () => {
    if (view.endSignal.aborted || view.status !== "results") return;
    const suggestions = readSuggestions(site).filter(({ query }) => {
      if (knownQueries.has(query) || knownQueries.size - 2 >= MAX_SUGGESTIONS) return false;
      knownQueries.add(query);
      return mayRecord(background.status?.settings, { query });
    });
    if (suggestions.length) view.recordEvent({ type: "suggestions", suggestions });
  };
  // In a task of its own, so that revealing the list never waits for it.
  const scheduleRead = () => void setTimeout(recordNewSuggestions);
  addEventListener("DOMContentLoaded", scheduleRead, { signal: view.endSignal });
  return { onListRecorded: scheduleRead };
}
