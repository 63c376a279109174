// The entry point that tells the background which query a trusted click or Enter may submit. It
// also runs on the engines' home pages, where nothing else does.

import { hashParameters, hashQuery } from "../../../common/query-hash.js";

const TEXT_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=search])";
const MAX_LABEL_LENGTH = 300;

/** Returns the texts of an autocomplete option and of its parts. @param {Element} target */
function readLabels(target) {
  const option = target.closest("[role=option], li, button, a") ?? target;
  if (option.textContent.length > MAX_LABEL_LENGTH) return [];
  return [...new Set([option, ...option.querySelectorAll("*")].map((part) => part.textContent))];
}

/** @param {Event} event */
function reportGesture(event) {
  const [target] = event.composedPath();
  if (!event.isTrusted || !(target instanceof Element)) return;
  const isKey = event instanceof KeyboardEvent;
  if (isKey && event.key !== "Enter") return;
  const fields = /** @type {HTMLInputElement[]} */ (
    target.matches(TEXT_FIELDS)
      ? [target].filter(() => isKey)
      : [...(target.closest("form, [role=search]")?.querySelectorAll(TEXT_FIELDS) ?? [])]
  );
  const texts = [...fields.map((field) => field.value), ...readLabels(target)].filter(Boolean);
  const link = target.closest("a");
  const hashes = [...texts.map(hashQuery), ...hashParameters(link?.search ?? "")];
  // The runtime is gone if the extension was updated or removed since the page loaded.
  if (!hashes.length || !chrome.runtime?.id) return;
  chrome.runtime
    .sendMessage({ kind: "search-gesture", host: location.hostname, hashes })
    .catch(() => {});
}

// Autocomplete lists navigate on the press, before any click.
for (const type of ["pointerdown", "keydown"]) addEventListener(type, reportGesture, true);
