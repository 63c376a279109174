// Searches the history from the address bar. Enter opens the best match, or the selected one.

import { isWebUrl } from "../../common/history-format.js";
import { formatDescription } from "../../common/omnibox-format.js";
import { sendRequest } from "../pending-requests.js";
import { waitForPersistedValues } from "../persisted-state.js";

const MAX_SUGGESTIONS = 6;
const MAX_TEXT_LENGTH = 500;
const PROMPT = "Open the best match in your history";
const IS_XML = location.protocol !== "moz-extension:";

/** Incremented by each input, so that a slow reply cannot replace a newer one. */
let inputCount = 0;

/** @param {string} description */
const setDefaultSuggestion = (description) => chrome.omnibox.setDefaultSuggestion({ description });

/**
 * Returns the matches for `text`, and the description to display if there are none.
 * @param {string} text @returns {Promise<{entries: Protocol.HistoryEntry[], emptyText: string}>}
 */
async function searchHistory(text) {
  if (!text.trim()) return { entries: [], emptyText: PROMPT };
  await waitForPersistedValues();
  /** @type {Protocol.HistorySearchResults | null} */
  const reply = await sendRequest({
    type: "search_history",
    text: text.trim().slice(0, MAX_TEXT_LENGTH).toWellFormed(),
    limit: MAX_SUGGESTIONS,
  });
  if (!reply) return { entries: [], emptyText: "Berrypick is not connected" };
  return {
    entries: reply.entries.filter(({ url }) => isWebUrl(url)),
    emptyText: (reply.disabled && reply.notice) || "Nothing in your history matches",
  };
}

/** @param {string} text @param {(suggestions: chrome.omnibox.SuggestResult[]) => void} suggest */
async function suggestPages(text, suggest) {
  const inputIndex = ++inputCount;
  const { entries, emptyText } = await searchHistory(text);
  if (inputIndex !== inputCount) return;
  const [best] = entries;
  // Firefox draws the default row before the reply, so there it keeps `PROMPT`.
  if (IS_XML) setDefaultSuggestion(best ? formatDescription(best, IS_XML) : emptyText);
  const listed = entries.slice(IS_XML ? 1 : 0);
  suggest(
    listed.map((entry) => ({ content: entry.url, description: formatDescription(entry, IS_XML) })),
  );
}

/** @param {string} text A selected suggestion's URL, or the typed words. @param {string} disposition */
async function openPage(text, disposition) {
  inputCount += 1;
  setDefaultSuggestion(PROMPT);
  const url =
    isWebUrl(text) && URL.canParse(text) ? text : (await searchHistory(text)).entries[0]?.url;
  if (!url) return;
  if (disposition === "currentTab") await chrome.tabs.update({ url });
  else await chrome.tabs.create({ url, active: disposition === "newForegroundTab" });
}

chrome.omnibox.onInputStarted.addListener(() => void setDefaultSuggestion(PROMPT));
chrome.omnibox.onInputChanged.addListener((text, suggest) => void suggestPages(text, suggest));
chrome.omnibox.onInputEntered.addListener((text, disposition) => void openPage(text, disposition));
