// Renders the recommended videos in a YouTube list, and the consent prompt for fetching.

import { createElement } from "../dom.js";
import { requestFromDaemon } from "../messaging.js";
import { addStateListener, main, sendAction } from "./session.js";
import { createButton, createTrackedLink } from "./widgets.js";

const HEADINGS = {
  repeat: "From your favourites",
  lookup: "Is it this one?",
  exploratory: "Further afield",
  unsure: "More videos",
};

/** @param {number} seconds */
function formatDuration(seconds) {
  const hours = Math.floor(seconds / 3600);
  const minutesAndSeconds = new Date(seconds * 1000).toISOString().slice(14, 19);
  return hours ? `${hours}:${minutesAndSeconds}` : minutesAndSeconds.replace(/^0/, "");
}

/** @param {number} published */
function formatAge(published) {
  const hours = Math.max(1, Math.round((Date.now() / 1000 - published) / 3600));
  const formatter = new Intl.RelativeTimeFormat("en");
  return hours < 24
    ? formatter.format(-hours, "hour")
    : formatter.format(-Math.floor(hours / 24), "day");
}

/** @param {Protocol.Video} video */
function renderThumbnail({ id, duration }) {
  const image = createElement("img", {
    alt: "",
    // An anonymous CORS request sends no cookies.
    crossOrigin: /** @type {const} */ ("anonymous"),
    src: `https://i.ytimg.com/vi/${encodeURIComponent(id)}/mqdefault.jpg`,
    onerror: () => image.remove(),
  });
  const length = duration && createElement("span", {}, formatDuration(duration));
  return createElement("div", { className: "thumbnail" }, image, length);
}

/** @param {VideosState} state @param {Protocol.Offer} offer */
function renderCard({ page, thumbnails }, offer) {
  const { video, title, reason } = offer;
  if (!video) return null;
  const length = !thumbnails && video.duration && formatDuration(video.duration);
  const details = [video.channel, video.published && formatAge(video.published), length].filter(
    Boolean,
  );
  const event = /** @type {const} */ ({ type: "dismissed", video: video.id });
  return createElement(
    "li",
    {},
    thumbnails && renderThumbnail(video),
    createElement(
      "div",
      { className: "words" },
      createElement(
        "h3",
        {},
        Object.assign(createTrackedLink(page, offer), { title: `${title}\n${reason}` }),
      ),
      createElement("p", { dir: "auto" }, details.join(" • ")),
      createElement("p", { className: "reason" }, reason),
      createButton(`dismiss-${video.id}`, "✕", () => sendAction({ do: "record", event }), {
        className: "dismiss",
        title: "Do not offer this again",
        ariaLabel: `Do not offer again: ${title}`,
      }),
    ),
  );
}

function renderFetchConsent() {
  /** @param {boolean} agreed */
  const submitConsent = async (agreed) => {
    const changes = { fetch_videos: agreed };
    await requestFromDaemon({ type: "change_settings", changes });
    sendAction({ do: "close" });
  };
  return createElement(
    "section",
    { className: "question" },
    createElement(
      "p",
      {},
      "May Berrypick fetch more videos and thumbnails from YouTube? It sends no cookies, but ",
      "YouTube will see which channels and subjects are asked for.",
    ),
    createButton("agree", "Allow", () => submitConsent(true)),
    createButton("refuse", "No, thanks", () => submitConsent(false)),
  );
}

addStateListener((received) => {
  const state = /** @type {VideosState} */ (/** @type {unknown} */ (received));
  const { theme, offers, columns } = state;
  const root = document.documentElement;
  root.dir = theme.rtl ? "rtl" : "ltr";
  root.className = state.layout;
  root.style.colorScheme = theme.dark ? "dark" : "light";
  root.style.setProperty("--accent", theme.accent);
  root.style.setProperty("--columns", String(columns));
  const hadFocus = document.hasFocus();
  const heading = createElement(
    "h2",
    {},
    HEADINGS[state.intent],
    createElement("b", {}, "Added by Berrypick"),
  );
  const cards = createElement("ul", {}, ...offers.map((offer) => renderCard(state, offer)));
  const parts = [
    ...(offers.length ? [heading, cards] : []),
    ...(state.asking ? [renderFetchConsent()] : []),
  ];
  main.replaceChildren(...parts);
  if (hadFocus) document.querySelector("a")?.focus({ preventScroll: true });
});

sendAction({ do: "start" });
