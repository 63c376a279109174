// Played time is the sum of the small forward steps of a player's position, which excludes ads,
// seeks, previews and stalled tabs. Reports are cumulative, so a lost one costs little.

import { createId } from "../../common/ids.js";
import { mayRecord } from "../../common/scrub.js";
import { background } from "../background-client.js";
import { getPlayingDetails, getPlayingId, isSubscribed } from "./player.js";
import { getSelector } from "./selectors.js";

// A step that exceeds the elapsed time by more than this is a seek.
const STEP_TOLERANCE_SECONDS = 0.5;
// The maximum interval between `timeupdate` events.
const MAX_TIMEUPDATE_SECONDS = 0.25;
const MIN_SKIP_SECONDS = 3;
const FIRST_REPORT_SECONDS = 2;
const MAX_REPORT_INTERVAL_SECONDS = 120;

/** One playback of one video. */
class PlaybackSession {
  totals = { media_seconds: 0, seconds: 0, background_seconds: 0, skips: 0, full_screen: false };
  /** @type {PageView | null} The view where it began. */
  #view = null;
  #id = createId();
  #nextReportSeconds = FIRST_REPORT_SECONDS;
  #reportedSeconds = 0;
  #getView;

  /** @param {Element} player @param {string} video @param {() => PageView | null} getView */
  constructor(player, video, getView) {
    this.player = player;
    this.video = video;
    this.details = getPlayingDetails(player, video);
    this.#getView = getView;
  }

  /** @param {number} mediaSeconds @param {number} rate @param {boolean} hidden */
  addPlayedTime(mediaSeconds, rate, hidden) {
    const { totals } = this;
    const { short, duration } = this.details?.video ?? {};
    // A Short loops indefinitely, so only its first pass counts.
    const countedSeconds =
      short && duration ? Math.min(mediaSeconds, duration - totals.media_seconds) : mediaSeconds;
    totals.media_seconds += countedSeconds;
    totals[hidden ? "background_seconds" : "seconds"] += countedSeconds / rate;
    totals.full_screen ||= document.fullscreenElement !== null;
    if (totals.seconds + totals.background_seconds >= this.#nextReportSeconds) this.reportTotals();
  }

  reportTotals() {
    const { totals, video } = this;
    if (totals.media_seconds - this.#reportedSeconds < 0.1) return;
    this.#reportedSeconds = totals.media_seconds;
    const elapsed = totals.seconds + totals.background_seconds;
    this.#nextReportSeconds = elapsed + Math.min(MAX_REPORT_INTERVAL_SECONDS, 3 * elapsed);
    this.#view ??= this.#getView();
    this.details = getPlayingDetails(this.player, video) ?? this.details;
    const { title = "", video: metadata = { id: video } } = this.details ?? {};
    if (!mayRecord(background.status?.settings, { title })) return;
    this.#view?.recordEvent({
      type: "played",
      play: this.#id,
      video: metadata,
      title,
      subscribed: isSubscribed(video),
      ...totals,
      media_seconds: Number(totals.media_seconds.toFixed(2)),
      seconds: Number(totals.seconds.toFixed(2)),
      background_seconds: Number(totals.background_seconds.toFixed(2)),
    });
  }
}

export class PlaybackTracker {
  /** @type {PlaybackSession | null} */
  #session = null;
  /**
   * @type {{media: HTMLVideoElement, position: number, at: number, rate: number, hidden: boolean,
   * moving: boolean} | null}
   */
  #lastSample = null;
  #getView;

  /** @param {() => PageView | null} getView */
  constructor(getView) {
    this.#getView = getView;
    // Media events do not bubble, but they can be captured.
    for (const type of ["timeupdate", "playing", "seeking", "ratechange", "pause", "emptied"]) {
      document.addEventListener(
        type,
        ({ target, isTrusted }) => {
          if (!isTrusted || !(target instanceof HTMLVideoElement)) return;
          this.#samplePosition(target);
          if (type === "pause" || type === "emptied") this.#session?.reportTotals();
        },
        true,
      );
    }
    document.addEventListener("visibilitychange", () => this.reportTotals());
    addEventListener("pagehide", () => this.reportTotals());
  }

  reportTotals() {
    if (this.#lastSample) this.#samplePosition(this.#lastSample.media);
    this.#session?.reportTotals();
  }

  /** @param {HTMLVideoElement} media */
  #samplePosition(media) {
    const player = media.closest(getSelector("player"));
    // A player that is being stopped must not interrupt the one that has taken over.
    if (!player || (media.paused && media !== this.#lastSample?.media)) return;
    const last = this.#lastSample;
    this.#lastSample = null;
    const allowed = mayRecord(background.status?.settings, { site: "youtube" });
    const video = allowed && !player.matches(getSelector("ad_playing")) && getPlayingId(player);
    if (!video) return;
    const sample = {
      media,
      position: media.currentTime,
      at: performance.now() / 1000,
      rate: media.playbackRate,
      hidden: document.hidden && document.pictureInPictureElement !== media,
      moving: !media.paused && !media.seeking && media.readyState > media.HAVE_CURRENT_DATA,
    };
    this.#lastSample = sample;
    if (this.#session?.video !== video) {
      this.#session?.reportTotals();
      this.#session = new PlaybackSession(player, video, this.#getView);
      return;
    }
    if (last?.media !== media || !last.rate) return;
    const [step, elapsed] = [sample.position - last.position, sample.at - last.at];
    const maxStep = elapsed * Math.max(last.rate, sample.rate) + STEP_TOLERANCE_SECONDS;
    if (!media.seeking && step >= 0 && step <= maxStep) {
      this.#session.addPlayedTime(step, last.rate, last.hidden);
      return;
    }
    // The time played between the last sample and the seek is estimated from the clock.
    const unreported = last.moving ? Math.min(elapsed, MAX_TIMEUPDATE_SECONDS) : 0;
    this.#session.addPlayedTime(unreported * last.rate, last.rate, last.hidden);
    // The first seek may be the player resuming where the user left off.
    if (step > MIN_SKIP_SECONDS && this.#session.totals.media_seconds > 0.5)
      this.#session.totals.skips += 1;
  }
}
