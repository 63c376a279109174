// Renders the history card in the form that its slot allows: a card, a strip or a badge.

import { formatAge, formatUsage, getDisplayHost } from "../../common/history-format.js";
import { createElement, filterChildren } from "../dom.js";
import { applyTheme, reportSize } from "./floating.js";
import { addStateListener, loadPanel, main, sendAction, session } from "./session.js";
import { createButton, createLink, createTrackedLink } from "./widgets.js";

/** @type {HistoryCardState | undefined} */
let state;
/** @type {typeof import("./task-panel.js") | null} Loaded while the resumed thread is open. */
let threadView = null;

const expandCard = () => sendAction({ do: "expand" });

/** @param {Protocol.ResumedThread} thread */
async function openThread({ page }) {
  [threadView] = await Promise.all([import("./task-panel.js"), loadPanel({ page })]);
  session.render();
  expandCard();
}

/** @param {string | null} url Null for the thread. @param {string} name */
const createDismissButton = (url, name) =>
  createButton(`dismiss ${url}`, "✕", () => sendAction({ do: "dismiss", url }), {
    className: "icon dismiss",
    title: "Not useful for this search",
    ariaLabel: `Dismiss ${name}`,
  });

/** @param {string} page @param {Protocol.HistoryEntry} entry */
const createEntryLink = (page, entry) =>
  Object.assign(createTrackedLink(page, entry, "history"), {
    className: "title",
    title: entry.title || entry.url,
  });

/** @param {string} page @param {Protocol.HistoryEntry} entry @param {number} index */
function renderEntry(page, entry, index) {
  const host = createElement("span", { className: "host line" }, getDisplayHost(entry.url));
  return createElement(
    "li",
    { className: "entry" },
    index === 0 &&
      entry.ended_task &&
      createElement("p", { className: "label" }, "Your last search ended here"),
    createEntryLink(page, entry),
    createElement("small", { className: "usage" }, host, ` · ${formatUsage(entry)}`),
    entry.query &&
      createElement(
        "small",
        { className: "line", title: entry.query },
        "from ",
        createElement("q", { dir: "auto" }, entry.query),
      ),
    createDismissButton(entry.url, entry.title || entry.url),
  );
}

/** @param {number} count @param {string} singular @param {string} plural */
const formatCount = (count, singular, plural) => `${count} ${count === 1 ? singular : plural}`;

/** @param {HistoryCardState} state @param {Protocol.ResumedThread} thread */
function renderThread({ searchUrl }, thread) {
  const contents = [
    formatCount(thread.query_count, "search", "searches"),
    thread.kept_count && `${thread.kept_count} kept`,
    thread.note && "your note",
  ];
  const link = createLink(searchUrl + encodeURIComponent(thread.last_query), thread.last_query);
  return createElement(
    "li",
    { className: "thread" },
    createElement("small", {}, `You stopped ${formatAge(thread.at)} at`),
    createElement("p", { className: "line" }, link),
    createButton("trail", `Open the trail: ${contents.filter(Boolean).join(", ")}`, () =>
      openThread(thread),
    ),
    createDismissButton(null, "this thread"),
  );
}

/** @param {HistoryCardState} state */
function renderCard(state) {
  const { page, card, expanded } = state;
  const threadDetails = expanded && card.thread && threadView?.renderThreadDetails(state);
  const header = createElement(
    "header",
    {},
    createElement(
      "h2",
      { className: "line" },
      (threadDetails && card.thread?.name) || "Found before",
    ),
    createButton("more", "", expandCard, { hidden: true, ariaExpanded: "false" }),
    expanded
      ? createButton("close", "Close", () => sendAction({ do: "close" }), { ariaExpanded: "true" })
      : createElement("small", { id: "brand" }, "Berrypick"),
  );
  const items = card.entries.map((entry, index) => renderEntry(page, entry, index));
  const thread = card.thread && renderThread(state, card.thread);
  return [header, threadDetails || createElement("ul", { className: "items" }, ...items, thread)];
}

/** Removes the last items until the card fits its slot, and offers them in the header. */
function removeOverflowingItems() {
  const list = /** @type {HTMLElement} */ (main.querySelector(".items"));
  let removedCount = 0;
  while (list.scrollHeight > list.clientHeight + 1 && list.children.length > 1) {
    list.lastElementChild?.remove();
    removedCount += 1;
  }
  if (!removedCount) return;
  const button = /** @type {HTMLElement} */ (document.getElementById("more"));
  Object.assign(button, { hidden: false, textContent: `${removedCount} more` });
  document.getElementById("brand")?.remove();
}

/** @param {HistoryCardState} state */
function renderCompactCard({ page, card, slot }) {
  const [first] = card.entries;
  const properties = { ariaExpanded: "false", title: "Berrypick: show what you found before" };
  const toggle = createButton("toggle", "Found before", expandCard, properties);
  if (slot.form === "badge") return [toggle];
  const itemCount = card.entries.length + Number(Boolean(card.thread));
  return [
    toggle,
    first
      ? createEntryLink(page, first)
      : createElement("span", { className: "title", dir: "auto" }, card.thread?.last_query),
    createButton("more", itemCount > 1 ? `+${itemCount - 1}` : "⋯", expandCard, {
      ...properties,
      ariaLabel: "Show all",
    }),
  ];
}

session.render = () => {
  if (!state) return;
  const { form, width, height } = state.slot;
  const focusedId = document.hasFocus() ? document.activeElement?.id : "";
  applyTheme(state);
  main.className = form;
  main.style.cssText = `--width: ${width}px; --height: ${height}px`;
  main.replaceChildren(
    ...filterChildren(form === "card" ? renderCard(state) : renderCompactCard(state)),
  );
  if (form === "card" && !state.expanded) removeOverflowingItems();
  if (focusedId) {
    const fallback = /** @type {HTMLElement | null} */ (main.querySelector("button:not([hidden])"));
    (document.getElementById(focusedId) ?? fallback)?.focus({ preventScroll: true });
  }
  reportSize();
};

addStateListener((/** @type {HistoryCardState} */ nextState) => {
  if (state?.expanded && !nextState.expanded) threadView = null;
  state = nextState;
  session.render();
});
addEventListener("keydown", ({ key }) => key === "Escape" && sendAction({ do: "close" }));

sendAction({ do: "start" });
