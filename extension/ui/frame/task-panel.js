// The task panel: earlier pages, kept pages, the trail and next queries.

import { formatAge, formatDuration, getDisplayHost } from "../../common/history-format.js";
import { createElement } from "../dom.js";
import { requestFromDaemon } from "../messaging.js";
import { session } from "./session.js";
import {
  createButton,
  createButtonGroup,
  createLink,
  createSection,
  createTrackedLink,
} from "./widgets.js";

/** @typedef {{page: string, searchUrl: string, how?: Opening["how"]}} LinkContext */

/** @param {string} page */
async function downloadMarkdown(page) {
  const text = await requestFromDaemon({ type: "markdown", page });
  if (typeof text !== "string") return;
  const href = URL.createObjectURL(new Blob([text], { type: "text/markdown" }));
  const download = `berrypick-task-${new Date().toISOString().slice(0, 10)}.md`;
  createElement("a", { href, download }).click();
}

/** @param {LinkContext} context @param {string} query */
const createSearchLink = ({ searchUrl }, query) =>
  createLink(searchUrl + encodeURIComponent(query), query);

/** @param {LinkContext} context @param {Protocol.Link[]} links */
function renderPageList({ page, how }, links = []) {
  const items = links.map((link) => {
    const details = [getDisplayHost(link.url), link.seconds && formatDuration(link.seconds)];
    return createElement(
      "li",
      {},
      createTrackedLink(page, link, how),
      createElement("small", {}, details.filter(Boolean).join(" · ")),
    );
  });
  return items.length && createElement("ul", {}, ...items);
}

/** @param {LinkContext} context @param {Protocol.Step[]} trail */
function renderTrail(context, trail = []) {
  const steps = trail.map(({ query, at, opened }) => {
    const age = formatAge(at);
    return createElement(
      "li",
      {},
      createSearchLink(context, query),
      age !== "today" && createElement("span", { className: "quiet" }, ` · ${age}`),
      renderPageList(context, opened),
    );
  });
  return steps.length && createElement("ol", { className: "trail" }, ...steps);
}

/** @param {string} heading @param {Node | 0} content */
const renderSubsection = (heading, content) =>
  content ? [createElement("h3", {}, heading), content] : [];

/** Renders the note, kept pages and trail of a resumed thread. @param {HistoryCardState} state */
export function renderThreadDetails({ page, searchUrl, card }) {
  if (!session.panel) return null;
  /** @type {LinkContext} */
  const context = { page, searchUrl, how: "history" };
  const { kept, trail, note } = session.panel;
  const noteParts = note
    ? [note.what, note.why, note.background, note.ideal_answer, note.keywords]
    : [card.thread?.note];
  const noteText = noteParts.filter(Boolean).join(" · ");
  return createElement(
    "div",
    { className: "details stack" },
    ...renderSubsection("Your note", noteText ? createElement("p", { dir: "auto" }, noteText) : 0),
    ...renderSubsection("Kept", renderPageList(context, kept)),
    ...renderSubsection("Your trail", renderTrail(context, trail)),
  );
}

/** @param {FrameState} state */
export function renderTaskPanel(state) {
  if (!session.panel) return null;
  const { earlier, kept, trail, next_queries: nextQueries = [] } = session.panel;
  const queryLinks = nextQueries.map((query) => createSearchLink(state, query));
  return createSection(
    "task",
    ["This task"],
    true,
    ...renderSubsection("From earlier tasks", renderPageList(state, earlier)),
    ...renderSubsection("Kept", renderPageList(state, kept)),
    ...renderSubsection("Your trail", renderTrail(state, trail)),
    ...renderSubsection(
      "Search next",
      queryLinks.length && createButtonGroup("Search next", ...queryLinks),
    ),
    createButtonGroup(
      "Export",
      createButton("markdown", "Download as Markdown", () => downloadMarkdown(state.page)),
    ),
  );
}
