// Tracks inline previews: a card that plays under the pointer. Very short ones are accidental.

import { getPlayingId } from "./player.js";
import { getSelector } from "./selectors.js";

const MIN_PREVIEW_SECONDS = 1;

/**
 * @param {(video: string, seconds: number) => void} reportPreview
 * @returns {() => void} Ends the current preview.
 */
export function trackPreviews(reportPreview) {
  /** @type {{video: string | null, startTime: number, endTime: number} | null} */
  let preview = null;
  const endPreview = () => {
    const seconds = preview ? (preview.endTime - preview.startTime) / 1000 : 0;
    if (preview?.video && seconds >= MIN_PREVIEW_SECONDS) {
      reportPreview(preview.video, Number(seconds.toFixed(1)));
    }
    preview = null;
  };
  for (const type of ["timeupdate", "pause", "emptied"]) {
    document.addEventListener(
      type,
      ({ target, timeStamp }) => {
        const player = target instanceof HTMLVideoElement && target.closest(getSelector("preview"));
        if (!player) return;
        if (type !== "timeupdate" || target.paused) return endPreview();
        const video = getPlayingId(player);
        if (preview?.video !== video) endPreview();
        preview ??= { video, startTime: timeStamp, endTime: timeStamp };
        preview.endTime = timeStamp;
      },
      true,
    );
  }
  return endPreview;
}
