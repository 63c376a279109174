// The popup's history search. Enter opens the best match; the arrow keys move through the matches.

import { formatUsage, getDisplayHost, isWebUrl } from "../../common/history-format.js";
import { createElement, getElement, setText } from "../dom.js";
import { requestFromDaemon } from "../messaging.js";

const MAX_MATCHES = 6;
const input = getElement("search-text");
const list = getElement("matches");

/** Resolves once the matches of the latest input are rendered. */
let latestSearch = Promise.resolve();

/** @param {Protocol.HistoryEntry} entry */
function renderMatch(entry) {
  const { url, title } = entry;
  /** @param {MouseEvent} event */
  const onclick = async (event) => {
    event.preventDefault();
    const active = !(event.ctrlKey || event.metaKey);
    await chrome.tabs.create({ url, active });
    if (active) window.close();
  };
  const link = createElement(
    "a",
    { href: url, title: url, onclick },
    createElement("span", { dir: "auto" }, title || url),
    createElement("small", {}, `${getDisplayHost(url)} · ${formatUsage(entry)}`),
  );
  return createElement("li", {}, link);
}

async function searchHistory() {
  const value = input.value;
  const text = value.trim().toWellFormed();
  /** @type {Protocol.HistorySearchResults | null} */
  const reply = text
    ? await requestFromDaemon({ type: "search_history", text, limit: MAX_MATCHES })
    : { entries: [] };
  if (value !== input.value) return;
  const entries = reply?.entries.filter(({ url }) => isWebUrl(url)) ?? [];
  list.replaceChildren(...entries.map(renderMatch));
  const noMatchText = reply?.disabled ? (reply.notice ?? "") : "Nothing in your history matches.";
  const problem = reply ? noMatchText : "Berrypick did not answer.";
  setText("search-state", text && !entries.length ? problem : "");
}

input.oninput = () => {
  latestSearch = searchHistory();
};

getElement("search").onsubmit = async (event) => {
  event.preventDefault();
  await latestSearch;
  list.querySelector("a")?.click();
};

getElement("search").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  /** @type {HTMLElement[]} */
  const targets = [input, ...list.querySelectorAll("a")];
  targets[targets.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.focus();
};
