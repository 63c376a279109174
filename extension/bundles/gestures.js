// Generated from extension/content by `npm run build`. Do not edit.
"use strict";
(() => {
  // common/query-hash.js
  function hashQuery(text) {
    let hash = 2166136261;
    for (const character of text.normalize("NFKC").toLowerCase().replace(/\s/g, "")) {
      hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 16777619);
    }
    return hash;
  }
  function hashParameters(search) {
    const hashes = [];
    new URLSearchParams(search).forEach((value) => {
      hashes.push(hashQuery(value));
    });
    return hashes;
  }

  // content/features/history-card/gestures.js
  var TEXT_FIELDS = "textarea, input:is(:not([type]), [type=text], [type=search])";
  var MAX_LABEL_LENGTH = 300;
  function readLabels(target) {
    const option = target.closest("[role=option], li, button, a") ?? target;
    if (option.textContent.length > MAX_LABEL_LENGTH) return [];
    return [...new Set([option, ...option.querySelectorAll("*")].map((part) => part.textContent))];
  }
  function reportGesture(event) {
    const [target] = event.composedPath();
    if (!event.isTrusted || !(target instanceof Element)) return;
    const isKey = event instanceof KeyboardEvent;
    if (isKey && event.key !== "Enter") return;
    const fields = (
      /** @type {HTMLInputElement[]} */
      target.matches(TEXT_FIELDS) ? [target].filter(() => isKey) : [...target.closest("form, [role=search]")?.querySelectorAll(TEXT_FIELDS) ?? []]
    );
    const texts = [...fields.map((field) => field.value), ...readLabels(target)].filter(Boolean);
    const link = target.closest("a");
    const hashes = [...texts.map(hashQuery), ...hashParameters(link?.search ?? "")];
    if (!hashes.length || !chrome.runtime?.id) return;
    chrome.runtime.sendMessage({ kind: "search-gesture", host: location.hostname, hashes }).catch(() => {
    });
  }
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, reportGesture, true);
})();
