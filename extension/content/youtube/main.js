// The entry point on YouTube, which is one document for the whole life of a tab.

import { NavigationController } from "../navigation/controller.js";
import { runWhenActivated } from "../navigation/prerendering.js";
import { YouTubeAdapter } from "./adapter.js";
import { PlaybackTracker } from "./playback.js";
import { trackPreviews } from "./previews.js";
import { parseVideoId } from "./urls.js";

runWhenActivated(() => {
  const adapter = new YouTubeAdapter();
  const controller = new NavigationController(adapter, adapter);

  /** Returns the view of the playing video, without waiting for the cards beside it. */
  const getPlaybackView = () => {
    const url = controller.route?.url;
    if (url && parseVideoId(url) && !controller.view?.status) controller.readList([], "empty");
    return adapter.isExcluded ? null : (controller.view ?? controller.previousView);
  };

  const playback = new PlaybackTracker(getPlaybackView);
  const endPreview = trackPreviews((video, seconds) =>
    controller.view?.recordEvent({ type: "previewed", video, seconds }),
  );
  controller.beforeNavigateListeners.push(endPreview, () => playback.reportTotals());
  for (const type of ["yt-navigate-finish", "yt-page-data-updated"]) {
    document.addEventListener(type, () => controller.requestScan());
  }
  controller.start();
});
