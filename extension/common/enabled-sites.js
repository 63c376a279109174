// Sites that the user enabled in the popup. The setting `search_endpoints` describes them.

const PAGE_PARAMETERS = ["page", "pageno", "p"];

/** @param {string} origin */
export const getSiteId = (origin) => new URL(origin).hostname.replace(/^www\./, "");

/** Returns the host permission for `origin`. It has no port, which Firefox does not support. */
export const getHostPattern = (/** @type {string} */ origin) => `${origin.replace(/:\d+$/, "")}/*`;

/** @param {Protocol.Settings | null | undefined} settings */
export const getHostPatterns = (settings) =>
  [...new Set(settings?.search_endpoints?.map(({ origin }) => getHostPattern(origin)))].sort();

/** @param {Protocol.Settings | null | undefined} settings @param {string | undefined} origin */
export const getEndpoints = (settings, origin) =>
  settings?.search_endpoints?.filter((endpoint) => endpoint.origin === origin) ?? [];

/** @param {Protocol.Settings | null | undefined} settings @param {string} siteId */
export const isSiteEnabled = (settings, siteId) =>
  Boolean(settings?.search_endpoints?.some(({ origin }) => getSiteId(origin) === siteId));

/** Returns an expression for `path`, with or without a trailing slash. @param {string} path */
const getPathPattern = (path) => `${path.replace(/\/$/, "").replace(/\W/g, "\\$&")}/?`;

/**
 * Returns rules without selectors for the origin of `url`, or undefined if it is not enabled.
 * @param {Protocol.Settings | null | undefined} settings
 * @param {Pick<URL, "origin" | "pathname" | "search">} url A `location`, which in-page navigation changes.
 * @returns {Site | undefined}
 */
export function createSiteRules(settings, url) {
  const endpoints = getEndpoints(settings, url.origin);
  if (!endpoints.length) return undefined;
  // The first parameter is used in the recorded URL.
  const query = [...endpoints.filter(({ path }) => path === url.pathname), ...endpoints].map(
    ({ parameter }) => parameter,
  );
  return {
    id: getSiteId(url.origin),
    name: getSiteId(url.origin),
    matches: [getHostPattern(url.origin)],
    path: endpoints.map(({ path }) => getPathPattern(path)).join("|"),
    only: {},
    query,
    search_box: endpoints
      .filter(({ is_posted }) => is_posted)
      .map(({ parameter }) => `input[name=${JSON.stringify(parameter)}]`),
    get paging() {
      const parameters = new URLSearchParams(url.search);
      const parameter = PAGE_PARAMETERS.find(
        (name) => parameters.has(name) && !query.includes(name),
      );
      return parameter ? { parameter, first: 1, step: 1, current: [] } : null;
    },
    container: [],
    result: [],
    exclude: [],
    link: [],
    title: [],
    snippet: [],
    noise: [],
    related_searches: [],
    related_questions: [],
    same_host_results: true,
    redirects: [],
    ad_links: [],
    opaque_links: [],
    address_attribute: null,
    address: [],
    empty: [],
    challenge: [],
    signals: {},
    blocks: {},
    ignored: [],
    outward_links: [],
    surfaces: [],
    reorder: "offer",
  };
}
