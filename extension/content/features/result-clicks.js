// Reports every way of opening a result or another outward link.
// The background decides whether a visit followed.

import { background } from "../background-client.js";

/** @param {PointerEvent} event @returns {Opening["how"] | null} */
export function getOpenMethod({ type, button, pointerType }) {
  if (type === "contextmenu") return "menu";
  if (type === "auxclick") return button === 1 ? "middle" : null;
  return pointerType ? "click" : "keyboard";
}

/** @param {PageView} view @param {HTMLAnchorElement} link @param {Opening["how"]} how */
function reportBlockClick(view, link, how) {
  // After in-page navigation, the link belongs to another page.
  if (view.endSignal.aborted || view.status !== "results" || !view.maySend) return;
  const target = view.options.readBlockLink?.(link);
  if (!target || !view.mayRecordResult(target)) return;
  view.exposure.flushTotals();
  background.sendMessage({
    kind: "opening",
    opening: { ...target, page: view.id, href: link.href, rank: null, how },
  });
}

/** @param {PageView} view @param {PointerEvent} event */
export function reportClick(view, event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  const how = getOpenMethod(event);
  if (!link || !how) return;
  const entry = view.list.findEntry(event) ?? view.readClickedList(event);
  if (!entry) return reportBlockClick(view, link, how);
  const url = view.options.getDestination(link, entry);
  if (!url || !view.maySend) return;
  if (!view.mayRecordResult({ url }) || !view.mayRecordResult(entry.result)) return;
  const { rank, title = "" } = entry.result;
  const block = view.options.page.surface === "ai_mode" ? "ai_overview" : undefined;
  if (!view.endSignal.aborted) view.exposure.flushTotals();
  background.sendMessage({
    kind: "opening",
    opening: { page: view.id, href: link.href, url, title, rank, how, block },
    result: entry.result,
  });
}

/** @type {ViewFeatureFactory} */
export function trackResultClicks(view) {
  const options = { capture: true, signal: view.disposeSignal };
  for (const type of /** @type {const} */ (["click", "auxclick", "contextmenu"])) {
    addEventListener(type, (event) => reportClick(view, event), options);
  }
  return {};
}
