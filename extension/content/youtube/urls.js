// Parses and builds YouTube URLs.

import { scrubUrl } from "../../common/scrub.js";
import { MAX_QUERY_LENGTH, truncateText } from "../text.js";

/** @typedef {{surface: Surface, query: string | null, url: string | null}} YouTubeRoute */

/** @param {string} videoId */
export const buildWatchUrl = (videoId) => `https://www.youtube.com/watch?v=${videoId}`;

/** Returns the video id in `href`, or null. @param {string} href */
export function parseVideoId(href) {
  const url = URL.parse(href, location.href);
  if (url?.hostname !== location.hostname) return null;
  const id = url.pathname.match(/^\/(?:shorts|live)\/([^/]+)/)?.[1] ?? url.searchParams.get("v");
  return id && /^[\w-]{1,64}$/.test(id) ? id : null;
}

/** @param {string} href @returns {Pick<Protocol.Video, "channel_id" | "channel_handle">} */
export function parseChannelUrl(href) {
  const path = URL.parse(href, location.href)?.pathname ?? "";
  const [, id, handle] = path.match(/^\/(?:channel\/([\w-]{1,64})|(@[^/]{1,200}))/) ?? [];
  // Unlike decodeURIComponent, URLSearchParams never throws.
  return { channel_id: id, channel_handle: handle && new URLSearchParams(`h=${handle}`).get("h") };
}

/**
 * Returns null for a page that lists no recommendations, such as a playlist.
 * @param {Pick<URL, "href" | "origin" | "pathname" | "search">} pageUrl
 * @returns {YouTubeRoute | null}
 */
export function parseRoute({ href, origin, pathname, search }) {
  const surfaces = /** @type {Surface[]} */ (Object.keys(YOUTUBE.surfaces));
  const surface = surfaces.find((name) => new RegExp(YOUTUBE.surfaces[name].path).test(pathname));
  if (!surface) return null;
  if (surface === "search") {
    const query = truncateText(
      new URLSearchParams(search).get("search_query") ?? "",
      MAX_QUERY_LENGTH,
    );
    return query ? { surface, query, url: null } : null;
  }
  const videoId = parseVideoId(href);
  return {
    surface,
    query: null,
    url: videoId ? buildWatchUrl(videoId) : scrubUrl(origin + pathname),
  };
}
