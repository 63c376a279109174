// Text as the protocol accepts it.

export const MAX_QUERY_LENGTH = 1000;
export const MAX_TITLE_LENGTH = 500;

/**
 * Returns `text` on one line, well-formed, and at most `maxLength` UTF-16 code units long.
 * @param {string} text
 * @param {number} maxLength
 */
export function truncateText(text, maxLength) {
  return text.replace(/\s+/g, " ").trim().slice(0, maxLength).toWellFormed();
}
