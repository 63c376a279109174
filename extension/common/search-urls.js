// Matches URLs against site rules.

/** @typedef {Pick<URL, "protocol" | "hostname" | "pathname" | "search">} UrlParts */
/**
 * @typedef {{query: string, pageIndex: number, surface?: Vertical}} SearchRoute `query` is empty if
 * it was posted. `surface` is absent for web results.
 */

/** @param {string} pattern A regular expression. @param {string} text */
function isFullMatch(pattern, text) {
  return new RegExp(`^(?:${pattern})$`).test(text);
}

/** @param {string} pattern A WebExtension match pattern. @param {UrlParts} url */
function matchesUrl(pattern, { protocol, hostname, pathname, search }) {
  const [, scheme, subdomains, host, path] = pattern.match(/^(.+?):\/\/(\*\.)?([^/]+)(.*)/) ?? [];
  return (
    (scheme === "*" || `${scheme}:` === protocol) &&
    (hostname === host || (subdomains && hostname.endsWith(`.${host}`))) &&
    isFullMatch(path.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*"), pathname + search)
  );
}

/**
 * Returns the last of `sites` that matches `url`, since the user's rules follow the built-in ones.
 * @param {Site[]} sites
 * @param {UrlParts} url
 */
export function findSite(sites, url) {
  // There are hundreds of patterns, and this runs before a page's first paint.
  const suffix = url.hostname.slice(url.hostname.lastIndexOf(".") + 1).concat("/");
  return sites.findLast(({ matches }) =>
    matches.some((pattern) => pattern.includes(suffix) && matchesUrl(pattern, url)),
  );
}

/**
 * Returns the search that `url` identifies, or null for another kind of page.
 * @param {Site} site
 * @param {UrlParts} url
 * @returns {SearchRoute | null}
 */
export function parseSearchUrl(site, url) {
  const { path, only, query: queryParameters, paging, search_box, surfaces } = site;
  const parameters = new URLSearchParams(url.search);
  const matchesRule = ([name = "", rule = ""]) => isFullMatch(rule, parameters.get(name) ?? "");
  if (!isFullMatch(path, url.pathname)) return null;
  const surface = surfaces.find((rules) => Object.entries(rules.only).every(matchesRule))?.surface;
  if (!surface && !Object.entries(only).every(matchesRule)) return null;
  const query = queryParameters.map((name) => parameters.get(name)?.trim()).find(Boolean) ?? "";
  if (!query && !search_box.length) return null;
  const offset = paging && Number(parameters.get(paging.parameter) ?? paging.first) - paging.first;
  // The result count per page varies, so an offset may be less than a whole step.
  const pageIndex =
    paging && offset && offset > 0 ? Math.max(1, Math.round(offset / paging.step)) : 0;
  return { query, pageIndex, ...(surface && { surface }) };
}

/**
 * Returns the rules of `site` with the selectors that `surface` overrides.
 * @param {Site} site
 * @param {Vertical | undefined} surface
 * @returns {Site}
 */
export function getSurfaceRules(site, surface) {
  const rules = site.surfaces.find((candidate) => candidate.surface === surface);
  const overrides = Object.entries(rules ?? {}).filter(([, value]) => value !== null);
  return { ...site, ...Object.fromEntries(overrides) };
}

/**
 * Returns the fields of the `page` event that the URL determines, or null for a posted search.
 * @param {Site} site
 * @param {SearchRoute} route
 * @returns {ExpectedPage | null}
 */
export function getExpectedSearch(site, { query, pageIndex, surface }) {
  if (!query) return null;
  return { site: site.id, query, page_number: pageIndex + 1, ...(surface && { surface }) };
}
