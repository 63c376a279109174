// Formats address bar suggestions. Chromium parses a description as XML; Firefox shows it as text.

import { formatUsage, getDisplayHost } from "./history-format.js";

/** @param {string} text */
const escapeXml = (text) => text.replace(/[<>&"']/g, (markup) => `&#${markup.charCodeAt(0)};`);

/** Removes what XML forbids, which would make Chromium drop the whole list. @param {string} text */
const removeControlCharacters = (text) =>
  text.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, " ");

/** @param {Protocol.HistoryEntry} entry @param {boolean} isXml */
export function formatDescription(entry, isXml) {
  const parts = [entry.title || entry.url, getDisplayHost(entry.url), formatUsage(entry)];
  const texts = parts.map(removeControlCharacters);
  const [title, host, usage] = isXml ? texts.map(escapeXml) : texts;
  return isXml
    ? `${title} <dim>–</dim> <url>${host}</url> <dim>· ${usage}</dim>`
    : `${title} – ${host} · ${usage}`;
}
