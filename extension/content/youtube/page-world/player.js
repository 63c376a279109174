// Runs in the page's main world, the only one with access to the player's API. It responds
// synchronously with an event, and exposes no extension data to the page.

document.addEventListener(
  "berrypick-ask-player",
  (event) => {
    const player = /** @type {any} */ (event.target);
    const data = player.getVideoData?.() ?? {};
    const includeDetails = /** @type {CustomEvent} */ (event).detail === "details";
    const response = includeDetails ? player.getPlayerResponse?.() : null;
    // Just after a change of video, the response can still be the last one's.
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
      live: data.isLive || format?.liveBroadcastDetails?.isLiveNow,
    };
    player.dispatchEvent(
      new CustomEvent("berrypick-player", { detail: JSON.stringify(playerState) }),
    );
  },
  true,
);
