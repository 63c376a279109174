// DOM helpers for the frames and the popup. Strings are inserted only as text nodes.

/** @typedef {Node | string | null | undefined | false | 0} Child Falsy values are omitted. */

/** @param {Child[]} children */
export const filterChildren = (children) => children.flatMap((child) => child || []);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...filterChildren(children));
  return element;
}

/** @param {string} id */
export const getElement = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} id @param {unknown} isVisible */
export function setVisible(id, isVisible) {
  getElement(id).hidden = !isVisible;
}

/**
 * Sets the text of element `id`. Spans of `text` between backticks are rendered as code.
 * @param {string} id @param {string} text
 */
export function setText(id, text) {
  // A screen reader announces a live region again whenever it is rewritten.
  if (getElement(id).textContent === text.replaceAll("`", "")) return;
  const parts = text
    .split("`")
    .map((part, index) => (index % 2 ? createElement("code", {}, part) : part));
  getElement(id).replaceChildren(...filterChildren(parts));
}
