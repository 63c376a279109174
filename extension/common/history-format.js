// Formats history entries, for the card, the popup and the address bar.

/** @type {[Intl.RelativeTimeFormatUnit, number, number][]} Unit, its days, and its least age. */
const DAY_UNITS = [
  ["year", 365, 730],
  ["month", 30, 60],
  ["week", 7, 14],
  ["day", 1, 1],
];

/** @param {string} url */
export function getDisplayHost(url) {
  return URL.parse(url)?.hostname.replace(/^(?:www\d?|m|mobile|amp)\.(?=.+\.)/, "") ?? "";
}

/** History holds imported URLs: a `javascript:` URL must never be opened. @param {string} url */
export const isWebUrl = (url) => /^https?:\/\//i.test(url);

/** Formats the Unix time `at` in local calendar days before `now`. @param {number} at */
export function formatAge(at, now = new Date()) {
  const getMidnight = (/** @type {Date | number} */ date) => new Date(date).setHours(0, 0, 0, 0);
  const days = Math.round((getMidnight(now) - getMidnight(at * 1000)) / 86_400_000);
  const [unit, unitDays] = DAY_UNITS.find(([, , minDays]) => days >= minDays) ?? [];
  if (!unit || !unitDays) return "today";
  const count = Math.floor(days / unitDays);
  return days === 1 ? "yesterday" : `${count} ${unit}s ago`;
}

/** @param {number} seconds */
export function formatDuration(seconds) {
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.round(minutes / 6) / 10} h`;
}

/** Returns when `entry` was used and for how long. @param {Protocol.HistoryEntry} entry */
export function formatUsage({ kind, at, seconds }) {
  if (kind === "listed") return `listed ${formatAge(at)}, not opened`;
  const parts = [formatAge(at), seconds && formatDuration(seconds), kind === "kept" && "kept"];
  return parts.filter(Boolean).join(" · ");
}
