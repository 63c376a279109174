// The expanded control.

import { createElement } from "../dom.js";
import { renderNoteForm } from "./note-form.js";
import { formatExplanation, renderResultMenu } from "./result-menu.js";
import { sendAction } from "./session.js";
import { INTENT_LABELS, renderOfferList } from "./status-bar.js";
import { renderTaskPanel } from "./task-panel.js";
import { renderSitePreferenceNotice, renderVideoFilters } from "./video-filters.js";
import { createButton, createButtonGroup, createSection } from "./widgets.js";

/** @param {FrameState} state */
function renderIntentSelector({ intent: current, corrected }) {
  const choices = /** @type {const} */ (["lookup", "exploratory", "repeat"]).map((intent) => {
    const isSelected = intent === current;
    const correctIntent = () =>
      sendAction({
        do: "advise",
        event: { type: "correction", intent: isSelected && corrected ? null : intent },
      });
    return createButton(intent, INTENT_LABELS[intent], correctIntent, {
      ariaPressed: String(isSelected),
    });
  });
  const hint =
    current === "unsure" ? "Not sure yet. You can say." : "A guess. One click corrects it.";
  return createElement(
    "section",
    { className: "stack" },
    createElement("h2", {}, "Why you are searching"),
    createButtonGroup("Why you are searching", ...choices),
    createElement("small", {}, corrected ? "As you said. Click it again to take that back." : hint),
  );
}

/** @param {Row} row */
function renderTitleWithShift({ shift, reason, folded, title }) {
  const mark = folded ? "⊘" : reason && shift && `${shift > 0 ? "↑" : "↓"}${Math.abs(shift)}`;
  return [
    mark && createElement("span", { className: "shift", ariaHidden: "true" }, `${mark} `),
    title,
  ];
}

/** @param {Row[]} rows */
function renderMovedResults(rows) {
  const items = rows
    .filter(({ reason, shift, folded }) => !folded && reason && shift)
    .map((row) =>
      createElement(
        "li",
        {},
        createElement("p", { className: "line" }, ...renderTitleWithShift(row)),
        createElement("small", {}, formatExplanation(row)),
      ),
    );
  items.push(...renderHiddenResults(rows));
  return (
    items.length &&
    createSection("moved", ["What moved, and why"], true, createElement("ul", {}, ...items))
  );
}

/** One line for each reason, since a filter can hide dozens of cards. @param {Row[]} rows */
function renderHiddenResults(rows) {
  const hiddenRows = rows.filter(({ folded }) => folded);
  return [...Map.groupBy(hiddenRows, (row) => (row.video && row.reason) || row)].map(
    ([, [row, ...others]]) =>
      createElement(
        "li",
        {},
        createElement("p", { className: "line" }, ...renderTitleWithShift(row)),
        createElement(
          "small",
          {},
          others.length ? `And ${others.length} more. ${row.reason}` : formatExplanation(row),
        ),
      ),
  );
}

/** @param {FrameState} state */
function renderAllResults({ rows, onVideoSite }) {
  const items = rows.map((row) => {
    const menu = renderResultMenu(row, createElement("small", {}, formatExplanation(row)));
    return createElement(
      "li",
      {},
      createSection(`result-${row.rank}`, renderTitleWithShift(row), false, menu),
    );
  });
  const list = createElement("ol", { className: "results" }, ...items);
  const heading = onVideoSite
    ? "Keep a video, or pin or hide a channel"
    : "Keep a result, or pin or hide a site";
  return items.length && createSection("results", [heading], false, list);
}

function renderUnreadableHelp() {
  return createElement(
    "section",
    { className: "stack" },
    createElement("p", {}, "Berrypick found no results here, and has left the page alone."),
    createElement(
      "small",
      {},
      "The site’s layout may have changed. A copy of the page helps to mend its rules. It has no " +
        "scripts, forms’ values or header, but it does show this search: read it before sharing it.",
    ),
    createButtonGroup(
      "Copy",
      createButton("save-copy", "Save a scrubbed copy", () => sendAction({ do: "save-copy" })),
    ),
  );
}

/** @param {FrameState} state */
export function renderSheet(state) {
  const { offers, rows, connected, unreadable, onVideoSite } = state;
  const disconnectedMessage =
    "Berrypick is not connected. What you choose here takes effect when it is back.";
  // What Berrypick offers comes first, and what it asks of the user last.
  return createElement(
    "div",
    { className: "sheet", id: "sheet" },
    !connected && createElement("p", { className: "quiet" }, disconnectedMessage),
    unreadable && renderUnreadableHelp(),
    onVideoSite && renderSitePreferenceNotice(),
    offers.length && renderOfferList(state, offers),
    renderTaskPanel(state),
    renderMovedResults(rows),
    renderAllResults(state),
    onVideoSite && renderVideoFilters(),
    !unreadable && renderIntentSelector(state),
    !unreadable && renderNoteForm(),
  );
}
