// URL scrubbing and exclusion rules, applied before any data leaves the tab.

import { isSiteEnabled } from "./enabled-sites.js";
import { createPhraseMatcher } from "./phrases.js";
import { compileAnchored, looksSecret, scrubPath } from "./secrets.js";

const MAX_URL_LENGTH = 4000;
const droppedName = compileAnchored(`${SCRUB.secret_parameter}|${SCRUB.tracking_parameter}`);
const ambiguousName = compileAnchored(SCRUB.ambiguous_parameter);

/** @param {string} pair One `name=value`, still encoded. */
const isDroppedParameter = (pair) =>
  [...new URLSearchParams(pair)].some(
    ([name, value]) =>
      (value && droppedName.test(name)) ||
      (value.length > SCRUB.max_page_name_length && ambiguousName.test(name)) ||
      looksSecret(value ? `${name}=${value}` : name),
  );

/** The last matcher is cached, since every result of a list is tested against the same words. */
let cache = { key: "", matches: createPhraseMatcher([]) };

/** @param {string[]} words */
const getWordMatcher = (words) => {
  const key = words.join("\n");
  if (key !== cache.key) cache = { key, matches: createPhraseMatcher(words) };
  return cache.matches;
};

/** @param {string} url */
const getDottedHost = (url) => `.${URL.parse(url)?.hostname.replace(/\.$/, "") ?? ""}`;

/** @param {string} site */
const getSiteHosts = (site) =>
  Object.hasOwn(SCRUB.site_hosts, site) ? SCRUB.site_hosts[site] : [];

/** @param {string[]} entries Hosts and site ids. @param {string} url */
const isExcludedUrl = (entries, url) => {
  const host = getDottedHost(url);
  return (
    host !== "." &&
    [...entries, ...entries.flatMap(getSiteHosts)].some((entry) =>
      host.endsWith(getDottedHost(`http://${entry}`)),
    )
  );
};

/**
 * Whether `site` has no rules and is not enabled. Its open tabs still run the content script.
 * @param {Protocol.Settings} settings @param {string} site
 */
const isDisabledSite = (settings, site) =>
  !getSiteHosts(site).length &&
  !SITES.some(({ id }) => id === site) &&
  !isSiteEnabled(settings, site);

/**
 * Returns `rawUrl` without credentials, tokens and tracking, or null unless it is http or https.
 * @param {string} rawUrl
 */
export const scrubUrl = (rawUrl) => {
  const url = URL.parse(rawUrl);
  if (url?.protocol !== "https:" && url?.protocol !== "http:") return null;
  const path = url.origin + scrubPath(url.pathname.slice(0, MAX_URL_LENGTH));
  if (url.href.length > MAX_URL_LENGTH) return path.slice(0, MAX_URL_LENGTH);
  const pairs = url.search.slice(1).split("&");
  const query = pairs.filter((pair) => pair && !isDroppedParameter(pair)).join("&");
  // A text fragment quotes the page, and differs from one search to the next.
  const fragment = url.hash.replace(/#?:~:.*/, "");
  return (
    path +
    (query && `?${query}`) +
    (fragment.split(/[#?&]/).some(isDroppedParameter) ? "" : fragment)
  );
};

/**
 * Whether consent, pauses and exclusions allow recording something with these properties.
 * @param {Protocol.Settings | null | undefined} settings
 * @param {Partial<Record<"site" | "query" | "url" | "title" | "snippet", string | null>>} subject
 */
export const mayRecord = (settings, { site, query, url, title, snippet }) => {
  if (!settings?.consented || (settings.paused_until ?? 0) > Date.now() / 1000) return false;
  const entries = settings.excluded_hosts ?? [];
  if (site && (settings.paused_sites?.includes(site) || entries.includes(site))) return false;
  if (site && isDisabledSite(settings, site)) return false;
  const urls = url ? [url] : getSiteHosts(site ?? "").map((host) => `https://${host}`);
  if (entries.length && urls.some((candidate) => isExcludedUrl(entries, candidate))) return false;
  if (query && looksSecret(query)) return false;
  const matches = getWordMatcher(settings.excluded_words ?? []);
  return ![query, title, snippet].some((text) => text && matches(text));
};
