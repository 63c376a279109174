// Generated from extension/content by `npm run build`. Do not edit.
"use strict";
(() => {
  // content/youtube/page-world/player.js
  document.addEventListener(
    "berrypick-ask-player",
    (event) => {
      const player = (
        /** @type {any} */
        event.target
      );
      const data = player.getVideoData?.() ?? {};
      const includeDetails = (
        /** @type {CustomEvent} */
        event.detail === "details"
      );
      const response = includeDetails ? player.getPlayerResponse?.() : null;
      const current = response?.videoDetails?.videoId === data.video_id ? response : null;
      const details = current?.videoDetails;
      const format = current?.microformat?.playerMicroformatRenderer;
      const playerState = {
        id: data.video_id,
        title: details?.title ?? data.title,
        channel: details?.author ?? data.author,
        channelId: details?.channelId ?? format?.externalChannelId,
        profile: format?.ownerProfileUrl,
        duration: details?.lengthSeconds ?? format?.lengthSeconds,
        category: format?.category,
        live: data.isLive || format?.liveBroadcastDetails?.isLiveNow
      };
      player.dispatchEvent(
        new CustomEvent("berrypick-player", { detail: JSON.stringify(playerState) })
      );
    },
    true
  );
})();
