// Widgets shared by the frames.

import { isWebUrl } from "../../common/history-format.js";
import { createElement } from "../dom.js";
import { sendToBackground } from "../messaging.js";
import { session } from "./session.js";

/** @typedef {import("../dom.js").Child} Child */

/**
 * Creates a button. Its `id` is used to restore focus after rendering.
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function createButton(id, label, onclick, properties) {
  return createElement("button", { id, type: "button", onclick, ...properties }, label);
}

/** @param {string} ariaLabel @param {Child[]} buttons */
export function createButtonGroup(ariaLabel, ...buttons) {
  return createElement("div", { className: "chips", role: "group", ariaLabel }, ...buttons);
}

/**
 * Creates a collapsible section whose open state is kept, by `id`, across renders.
 * @param {string} id
 * @param {Child[]} heading
 * @param {boolean} isOpenByDefault
 * @param {Child[]} children
 */
export function createSection(id, heading, isOpenByDefault, ...children) {
  const details = createElement("details", { open: session.sections.get(id) ?? isOpenByDefault });
  const onclick = () => void session.sections.set(id, !details.open);
  details.append(
    createElement("summary", { id, className: "line", onclick }, ...heading),
    createElement("div", { className: "stack" }, ...children),
  );
  return details;
}

/** @param {string} href @param {string} text */
export function createLink(href, text) {
  const attributes = isWebUrl(href) ? { href } : {};
  return createElement(
    "a",
    { id: `${href} ${text}`, target: "_top", dir: "auto", ...attributes },
    text,
  );
}

/**
 * Creates a link whose opening is recorded as a visit from `page`.
 * @param {string} page
 * @param {{url: string, title: string, href?: string, rank?: number | null}} target
 * @param {Opening["how"]} [how]
 */
export function createTrackedLink(page, { url, title, href = url, rank = null }, how = "offer") {
  const anchor = createLink(href, title || url);
  for (const type of ["click", "auxclick", "contextmenu"]) {
    anchor.addEventListener(type, () =>
      sendToBackground({
        kind: "opening",
        opening: { page, href: anchor.href, url, title, rank, how },
      }),
    );
  }
  return anchor;
}
