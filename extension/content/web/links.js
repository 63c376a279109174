// Resolves the destination of a result's link, without a network request.

import { scrubUrl } from "../../common/scrub.js";
import { queryPreferred } from "../dom.js";

/** @typedef {{url: string, host_only?: true}} Destination */

/** @param {string[]} patterns @param {string} href */
function matchesAny(patterns, href) {
  return patterns.some((pattern) => new RegExp(pattern).test(href));
}

/** @param {Site} site @param {string} href */
export function unwrapRedirect(site, href) {
  for (const { pattern, encoding } of site.redirects) {
    const wrapped = href.match(pattern)?.[1];
    if (!wrapped) continue;
    try {
      if (encoding === "percent") return decodeURIComponent(wrapped);
      const bytes = atob(wrapped.replaceAll("-", "+").replaceAll("_", "/"));
      const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
      return new URL(text, href).href;
    } catch {
      // A malformed redirect is treated as an ordinary link.
    }
  }
  return href;
}

/** @param {Site} site @param {HTMLAnchorElement} link */
export function isAdLink(site, link) {
  return (
    matchesAny(site.ad_links, link.href) ||
    matchesAny(site.ad_links, unwrapRedirect(site, link.href))
  );
}

/** Whether `hostname` is the page's, or another of the site's. @param {Site} site @param {string} hostname */
function isEngineHost(site, hostname) {
  const hosts = [location.hostname, ...site.matches.map((pattern) => pattern.split("/")[2])];
  return hosts.some((host) =>
    host.startsWith("*.") ? `.${hostname}`.endsWith(host.slice(1)) : host === hostname,
  );
}

/** Whether `hostname` is within the domain of `engineHost`. @param {string} hostname */
function isEngineDomain(hostname, engineHost = location.hostname) {
  const domain = engineHost.replace(/^(?:\*|www\d?|(?:\w+\.)?search)\.(?=.*\.)/, "");
  return `.${hostname}`.endsWith(`.${domain}`);
}

/** Whether `url` leaves the engine's domains, in any country. @param {Site} site @param {string} url */
export function isOutwardUrl(site, url) {
  const { hostname } = new URL(url);
  const engineHosts = [location.hostname, ...site.matches.map((pattern) => pattern.split("/")[2])];
  return (
    matchesAny(site.outward_links, url) ||
    !engineHosts.some((engineHost) => isEngineDomain(hostname, engineHost))
  );
}

/**
 * Whether `link` leads to the engine itself, and is not a redirect that the rules describe.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 */
export function isEngineLink(site, link) {
  const href = unwrapRedirect(site, link.href);
  return (
    isEngineHost(site, URL.parse(href)?.hostname ?? "") && !matchesAny(site.opaque_links, href)
  );
}

/** Returns the host at the start of a displayed URL, or null. @param {string} text */
export function parseDisplayedHost(text) {
  const pattern = /^(?:https?:\/\/)?((?:[\p{L}\p{N}-]+\.)+\p{L}[\p{L}\p{N}-]+)(?=$|[\s/:›])/u;
  return text.trim().match(pattern)?.[1] ?? null;
}

/** Returns the host that `card` displays for its result, or null. @param {Site} site @param {Element} card */
export function findDisplayedHost(site, card) {
  const address = queryPreferred(card, [...site.address, "cite"]);
  if (address) return parseDisplayedHost(address.textContent ?? "");
  // Unmarked text needs the form of a URL, since a title such as "Node.js" resembles a host.
  const texts = Array.from(
    card.querySelectorAll("a, div, p, span"),
    (box) => box.textContent?.trim() ?? "",
  );
  const urlText = texts.findLast(
    (text) =>
      /^(?:https?:\/\/\S+|www\.\S+|\S+\.\w+\/\S*|\S+\s*›.*)$/su.test(text) &&
      parseDisplayedHost(text),
  );
  return parseDisplayedHost(urlText ?? "");
}

/**
 * Returns the URL that `card` declares, or else the host that it displays, or else an empty URL.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 * @param {Element} card
 * @returns {Destination}
 */
function resolveOpaqueLink(site, link, card) {
  const name = site.address_attribute;
  const declaredUrl =
    name && scrubUrl(link.closest(`[${CSS.escape(name)}]`)?.getAttribute(name) ?? "");
  if (declaredUrl) return { url: declaredUrl };
  const host = findDisplayedHost(site, card);
  return { url: (host && scrubUrl(`https://${host}`)) ?? "", host_only: true };
}

/**
 * Returns the scrubbed destination, or null for an ad or a non-HTTP link.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 * @param {Element} card
 * @returns {Destination | null}
 */
export function resolveDestination(site, link, card) {
  if (isAdLink(site, link)) return null;
  const href = unwrapRedirect(site, link.href);
  if (matchesAny(site.opaque_links, href)) return resolveOpaqueLink(site, link, card);
  const url = scrubUrl(href);
  return url ? { url } : null;
}

/**
 * Returns `results` with the redirects that the rules do not describe treated as opaque links.
 * They are recognised by most of the list leading to the engine's own domain.
 * @param {Site} site
 * @param {ExtractedResult[]} results
 * @returns {ExtractedResult[]}
 */
export function resolveUnknownRedirects(site, results) {
  if (site.same_host_results) return results;
  const internal = results.filter(({ card, result }) => {
    if (result.host_only) return false;
    const { hostname } = new URL(result.url);
    if (isEngineHost(site, hostname)) return true;
    // Another host in the domain, such as the engine's help site, can be a real destination.
    return (
      isEngineDomain(hostname) && !hostname.endsWith(findDisplayedHost(site, card) ?? hostname)
    );
  });
  if (internal.length * 2 <= results.length) return results;
  return results.map((item) =>
    internal.includes(item)
      ? { ...item, result: { ...item.result, ...resolveOpaqueLink(site, item.link, item.card) } }
      : item,
  );
}

/**
 * Returns the destination of `link` in `entry`, or null for the search engine's own links, such as
 * "more from this site" or its help pages. An unknown destination is the link's origin until the
 * visit lands.
 * @param {Site} site
 * @param {HTMLAnchorElement} link
 * @param {ResultEntry} entry
 */
export function getOpenedDestination(site, link, entry) {
  if (link === entry.link || link.href === entry.link.href) return entry.result.url || link.origin;
  const destination = resolveDestination(site, link, entry.card);
  if (!destination) return null;
  if (!destination.url) return link.origin;
  const { hostname, pathname } = new URL(destination.url);
  const resultUrl = URL.parse(entry.result.url);
  if (!isEngineDomain(hostname)) return destination.url;
  // Within a site, a result also links to its authors and tags.
  const isSamePage = !site.same_host_results || pathname === resultUrl?.pathname;
  return hostname === resultUrl?.hostname && isSamePage ? destination.url : null;
}
