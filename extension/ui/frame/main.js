// Renders the control, or one result's menu, from the state that the content script sends.

import { createElement, filterChildren, getElement } from "../dom.js";
import { applyTheme, reportSize } from "./floating.js";
import { formatExplanation, renderResultMenu } from "./result-menu.js";
import { addStateListener, loadPanel, main, sendAction, session } from "./session.js";
import { renderSheet } from "./sheet.js";
import { formatSummary, renderStatusBar, setExpanded } from "./status-bar.js";
import { renderSitePreferenceNotice } from "./video-filters.js";

const announcement = getElement("announcement");

/** @type {FrameState | undefined} */
let state;
let isComposing = false;
let isPointerDown = false;
let isRenderDeferred = false;

/** @param {FrameState} state */
function renderContents(state) {
  if (!state.menu) return [...renderStatusBar(state), session.expanded && renderSheet(state)];
  return state.rows
    .filter(({ rank }) => rank === state.menu)
    .map((row) =>
      renderResultMenu(
        row,
        state.onVideoSite && renderSitePreferenceNotice(),
        createElement("h2", { className: "line", dir: "auto" }, row.title),
        createElement("small", {}, formatExplanation(row) || "In the site’s own place."),
      ),
    );
}

session.render = () => {
  // Replacing an input would abort IME composition, and replacing a pressed button would lose its
  // click.
  isRenderDeferred = isComposing || isPointerDown;
  if (!state || isRenderDeferred) return;
  const focused = document.hasFocus() ? document.activeElement : null;
  const scrollTop = document.getElementById("sheet")?.scrollTop ?? 0;
  applyTheme(state);
  main.replaceChildren(...filterChildren(renderContents(state)));
  document.getElementById("sheet")?.scrollTo(0, scrollTop);
  if (focused) {
    const replacement = document.getElementById(focused.id) ?? main.querySelector("button");
    replacement?.focus({ preventScroll: true });
    if (
      replacement instanceof HTMLInputElement &&
      focused instanceof HTMLInputElement &&
      replacement.type === "text"
    ) {
      replacement.setSelectionRange(focused.selectionStart, focused.selectionEnd);
    }
  }
  reportSize();
};

addStateListener((/** @type {FrameState} */ nextState) => {
  const previousState = state;
  state = nextState;
  const summoned = (nextState.summoned ?? 0) > (previousState?.summoned ?? 0);
  session.expanded ||= summoned;
  session.render();
  if (summoned) main.querySelector("button")?.focus();
  if (session.expanded || nextState.menu) loadPanel(nextState);
  if (
    previousState &&
    !nextState.menu &&
    formatSummary(previousState) !== formatSummary(nextState)
  ) {
    announcement.textContent = formatSummary(nextState);
  }
});

addEventListener("compositionstart", () => {
  isComposing = true;
});
addEventListener("compositionend", () => {
  isComposing = false;
});
addEventListener("pointerdown", ({ button }) => {
  isPointerDown = button === 0;
});
for (const type of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(type, () => {
    isPointerDown = false;
    setTimeout(() => isRenderDeferred && session.render());
  });
}
addEventListener(
  "focus",
  () => state?.menu && !main.matches(":focus-within") && main.querySelector("button")?.focus(),
);
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !state || isComposing) return;
  if (state.menu) sendAction({ do: "close" });
  else setExpanded(state, false);
});

sendAction({ do: "start" });
