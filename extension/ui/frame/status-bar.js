// The collapsed control: a toggle with the intent, and at most one notice.

import { getDisplayHost } from "../../common/history-format.js";
import { createElement } from "../dom.js";
import { loadPanel, sendAction, session } from "./session.js";
import { createButton, createTrackedLink } from "./widgets.js";

export const INTENT_LABELS = {
  lookup: "Looking up",
  exploratory: "Exploring",
  repeat: "Going back",
  unsure: "Not sure yet",
};

/** @param {FrameState} state @param {boolean} expanded */
export function setExpanded(state, expanded) {
  session.expanded = expanded;
  session.render();
  if (expanded) loadPanel(state);
}

/** @param {FrameState} state */
export function formatSummary({ unreadable, intent, rows }) {
  if (unreadable) return "Can’t read this page";
  const movedCount = rows.filter(({ reason, shift, folded }) => reason && shift && !folded).length;
  const foldedCount = rows.filter((row) => row.folded).length;
  // The bar has room for one count, and moved results have their own arrows.
  const count = foldedCount ? `${foldedCount} hidden` : movedCount && `${movedCount} moved`;
  return [INTENT_LABELS[intent], count].filter(Boolean).join(" · ");
}

/** @param {FrameState} state */
export function renderStatusBar(state) {
  const { changed, waiting, undone, unreadable, revealed } = state;
  // The page can measure the frame, so its collapsed size must not depend on other sites.
  const intent = session.expanded ? state.intent : state.siteIntent;
  const hasCrossSiteOffer = state.offers.some((offer) => offer.cross_site);
  const hint = hasCrossSiteOffer ? ". Open to see your usual result" : "";
  const isPassive = (intent === "lookup" || intent === "unsure") && !changed && !unreadable;
  const notice = !session.expanded && renderNotice(state);
  const isMinimized = !session.expanded && !notice && (isPassive || session.dismissed);
  const summary = formatSummary({ ...state, intent });
  const toggle = createButton(
    "toggle",
    isMinimized ? "" : summary,
    () => setExpanded(state, !session.expanded),
    {
      className: `toggle${isPassive ? " quiet" : ""}${hasCrossSiteOffer ? " has-offer" : ""}`,
      ariaLabel: `Berrypick: ${summary}${hint}`,
      ariaExpanded: String(session.expanded),
      title: `Berrypick (Alt+Shift+K)${hint}`,
    },
  );
  /** @param {string} id @param {string} label @param {boolean} ours */
  const createOrderButton = (id, label, ours) =>
    !isMinimized &&
    createButton(id, label, () => sendAction({ do: "choose", ours }), { className: "action" });
  const dismissNotice = () => {
    session.dismissed = true;
    session.render();
    document.getElementById("toggle")?.focus();
  };
  return [
    createElement(
      "div",
      { className: "bar" },
      toggle,
      !isMinimized &&
        state.rows.some((row) => row.folded) &&
        createButton(
          "reveal",
          revealed ? "Hide again" : "Show",
          () => sendAction({ do: "reveal", revealed: !revealed }),
          { className: "action", title: revealed ? "" : "Show the hidden results" },
        ),
      changed && createOrderButton("order", "Original order", false),
      waiting &&
        createOrderButton(
          changed ? "reorder" : "order",
          undone ? "Reorder again" : "Reorder",
          true,
        ),
      notice &&
        createButton("dismiss", "✕", dismissNotice, { ariaLabel: "Dismiss", className: "quiet" }),
    ),
    notice,
  ];
}

/** @param {FrameState} state @param {FrameState["offers"]} offers */
export function renderOfferList({ page }, offers) {
  const items = offers.map((offer) => {
    const source = offer.video?.channel ?? getDisplayHost(offer.url);
    return createElement(
      "li",
      { className: "offer" },
      createTrackedLink(page, offer),
      createElement("small", {}, `${source} · ${offer.reason}`),
    );
  });
  return createElement("ul", { ariaLabel: "Offered to you" }, ...items);
}

/** @param {FrameState} state */
function renderNotice(state) {
  if (session.dismissed || state.scrolled) return null;
  const offers = state.offers.filter((offer) => !offer.cross_site);
  if (offers.length) {
    return createElement(
      "div",
      { className: "notice" },
      renderOfferList(state, offers.slice(0, 3)),
    );
  }
  const first = state.rows.find((row) => !row.folded);
  if (state.siteIntent !== "repeat" || !first?.reason || first.shift <= 0) return null;
  return createElement("p", { className: "notice" }, `Moved to the top. ${first.reason}`);
}
