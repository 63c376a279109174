// Queries a player through page-world/player.js. The page controls the response, so every value is
// validated.

import { truncateText } from "../text.js";
import { getSelector } from "./selectors.js";
import { buildWatchUrl, parseChannelUrl, parseVideoId } from "./urls.js";

/**
 * @param {Element} player
 * @param {"id" | "details"} requestType
 * @returns {Record<string, unknown>}
 */
function queryPlayer(player, requestType) {
  let response = {};
  /** @param {Event} event */
  const handleResponse = (event) => {
    response = JSON.parse(/** @type {CustomEvent} */ (event).detail) ?? {};
  };
  player.addEventListener("berrypick-player", handleResponse);
  player.dispatchEvent(new CustomEvent("berrypick-ask-player", { detail: requestType }));
  player.removeEventListener("berrypick-player", handleResponse);
  return response;
}

/**
 * Returns the player's video id, not the URL's: the player can outlive the watch page.
 * @param {Element} player
 */
export function getPlayingId(player) {
  const { id } = queryPlayer(player, "id");
  return typeof id === "string" ? parseVideoId(buildWatchUrl(id)) : null;
}

/**
 * @param {Element} player
 * @param {string} id
 * @returns {{title: string, video: Protocol.Video} | null}
 */
export function getPlayingDetails(player, id) {
  const response = queryPlayer(player, "details");
  if (response.id !== id) return null;
  /** @param {unknown} value @param {number} maxLength */
  const validateText = (value, maxLength) =>
    (typeof value === "string" && truncateText(value, maxLength)) || undefined;
  const seconds = Number(response.duration);
  return {
    title: validateText(response.title, 500) ?? "",
    video: {
      id,
      channel: validateText(response.channel, 500),
      channel_id: validateText(response.channelId, 255),
      channel_handle: parseChannelUrl(validateText(response.profile, 500) ?? "").channel_handle,
      duration: seconds > 0 && seconds < 1e8 ? seconds : undefined,
      category: validateText(response.category, 255),
      live: response.live === true,
      short: player.closest(YOUTUBE.surfaces.shorts.list) !== null,
    },
  };
}

/**
 * Whether the page's button shows a subscription to the channel of video `id`.
 * @param {string} id
 */
export function isSubscribed(id) {
  const button = document.querySelector(getSelector("subscribed"));
  return button !== null && !button.closest("[hidden]") && parseVideoId(location.href) === id;
}
