// Records an AI answer's sources and its time on screen. Its text is never read.

import { getCitationKey, readSources } from "./outward-links.js";
import { findBlocks } from "./selectors.js";

const MAX_CITATIONS = 100;
// An answer streams in after the list, and its sources last.
const POLL_INTERVAL_MS = 1000;
// A folded answer, or a notice that there is none, is shorter than this.
const MIN_ANSWER_HEIGHT = 80;

/** Whether half of `answer` is in the viewport, or it fills a third of it. @param {Element} answer */
function isOnScreen(answer) {
  const { top, bottom, height } = answer.getBoundingClientRect();
  const visibleHeight = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return height >= MIN_ANSWER_HEIGHT && visibleHeight >= Math.min(height / 2, innerHeight / 3);
}

/** @param {PageView} view @param {Site} site @returns {ViewFeature} */
export function recordAiAnswer(view, site) {
  if (!(site.blocks.ai_overview ?? site.signals.ai_overview)) return {};
  /** @type {HTMLElement[]} */
  let answers = [];
  /** @type {WeakMap<Element, string>} */
  const readHrefs = new WeakMap();
  const recordedKeys = new Set([" "]);

  /** @param {HTMLElement} answer */
  const readNewCitations = (answer) => {
    const links = [...answer.querySelectorAll("a")].filter(
      (link) => readHrefs.get(link) !== link.href,
    );
    for (const link of links) readHrefs.set(link, link.href);
    return readSources(site, links, answer).filter((citation) => {
      const key = getCitationKey(citation);
      if (recordedKeys.has(key) || recordedKeys.size > MAX_CITATIONS) return false;
      recordedKeys.add(key);
      return view.mayRecordResult(citation);
    });
  };
  const readAnswers = () => {
    if (view.endSignal.aborted || view.status !== "results" || !view.isRecordable) return;
    answers = findBlocks(site, "ai_overview");
    const citations = answers.flatMap(readNewCitations);
    if (citations.length) view.recordEvent({ type: "citations", citations });
  };

  view.exposure.isAnswerOnScreen = () => answers.some(isOnScreen);
  const timer = setInterval(() => document.hidden || readAnswers(), POLL_INTERVAL_MS);
  view.endSignal.addEventListener("abort", () => clearInterval(timer));
  // In a task of its own, so that revealing the list never waits for it.
  return { onListRecorded: () => void setTimeout(readAnswers) };
}
