// The control's section for YouTube's video filters. The daemon stores and applies them.

import { createElement } from "../dom.js";
import { requestFromDaemon } from "../messaging.js";
import { sendAction, session, updatePanelOptimistically } from "./session.js";
import { createButton, createButtonGroup, createSection } from "./widgets.js";

const KIND_LABELS = {
  shorts: "Shorts",
  live: "Live streams",
  words: "Titles with…",
  shorter: "Shorter than…",
  longer: "Longer than…",
};
const INTENT_LABELS = {
  "": "Always",
  lookup: "While looking up",
  exploratory: "While exploring",
  repeat: "While going back",
};
const MAX_WORDS_LENGTH = 255;
const MAX_MINUTES = 1440;

/** Input that has not been submitted. */
const draft = { kind: "shorts", intent: "", words: "", minutes: "" };

/** @param {Protocol.VideoFilter} filter @param {boolean} enabled */
const setFilter = (filter, enabled) =>
  sendAction({ do: "advise", event: { type: "video_filter", filter, enabled } });

/** @param {"kind" | "intent"} name @param {string} ariaLabel @param {object} labels By value. */
function createSelect(name, ariaLabel, labels) {
  const options = Object.entries(labels).map(([value, label]) =>
    createElement("option", { value, selected: value === draft[name] }, label),
  );
  const onchange = () => {
    draft[name] = select.value;
    session.render();
  };
  const select = createElement("select", { id: `filter-${name}`, ariaLabel, onchange }, ...options);
  return select;
}

/** @param {"words" | "minutes"} name @param {Partial<HTMLInputElement>} properties */
function createInput(name, properties) {
  const input = createElement("input", {
    id: `filter-${name}`,
    required: true,
    autocomplete: "off",
    value: draft[name],
    oninput: () => {
      draft[name] = input.value.toWellFormed();
    },
    ...properties,
    ariaLabel: properties.placeholder,
  });
  return input;
}

function renderFilterForm() {
  const hasWords = draft.kind === "words";
  const hasMinutes = draft.kind === "shorter" || draft.kind === "longer";
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const filter = /** @type {Protocol.VideoFilter} */ ({
      kind: draft.kind,
      intent: draft.intent || null,
      words: hasWords ? draft.words.trim() : null,
      minutes: hasMinutes ? Number(draft.minutes) : null,
    });
    Object.assign(draft, { words: "", minutes: "" });
    setFilter(filter, true);
    session.render();
  };
  return createElement(
    "form",
    { className: "filter-form", onsubmit },
    createSelect("kind", "Videos to hide", KIND_LABELS),
    createSelect("intent", "When to hide them", INTENT_LABELS),
    hasWords &&
      createInput("words", {
        type: "text",
        dir: "auto",
        placeholder: "A word or phrase",
        pattern: ".*\\S.*",
        maxLength: MAX_WORDS_LENGTH,
      }),
    hasMinutes &&
      createInput("minutes", {
        type: "number",
        placeholder: "Minutes",
        min: "1",
        max: String(MAX_MINUTES),
      }),
    createButtonGroup(
      "Filters",
      createElement("button", { id: "filter-add" }, "Hide these"),
      createButton("filter-dashboard", "All channels and filters", openDashboard),
    ),
  );
}

async function openDashboard() {
  const url = await requestFromDaemon({ type: "dashboard_link", youtube: true });
  if (url) open(url, "_blank", "noopener");
}

export function renderVideoFilters() {
  if (!session.panel?.filters) return null;
  const items = Object.entries(session.panel.filters).map(([description, filter], index) =>
    createElement(
      "li",
      { className: "filter" },
      createElement("span", { dir: "auto" }, `Hiding ${description}`),
      createButton(`filter-remove-${index}`, "Remove", () => setFilter(filter, false), {
        ariaLabel: `Stop hiding ${description}`,
      }),
    ),
  );
  return createSection(
    "filters",
    [items.length ? `Filter videos (${items.length})` : "Filter videos"],
    false,
    items.length && createElement("ul", {}, ...items),
    renderFilterForm(),
  );
}

/** The video menu of version 0.1 set the preference of youtube.com, which acts on web searches. */
export function renderSitePreferenceNotice() {
  const { preferences = {} } = session.panel ?? {};
  const host = "youtube.com";
  const level = preferences[host];
  if (!level || level === "normal") return null;
  const participle = { pin: "pinned", raise: "raised", lower: "lowered", hide: "hidden" }[level];
  const resetPreference = () => {
    sendAction({ do: "advise", event: { type: "preference", host, level: "normal" } });
    updatePanelOptimistically({ preferences: { ...preferences, [host]: "normal" } });
  };
  return createElement(
    "div",
    { className: "filter" },
    createElement("small", {}, `All of ${host} is ${participle} in your web searches.`),
    createButton("reset-site", "Undo", resetPreference),
  );
}
