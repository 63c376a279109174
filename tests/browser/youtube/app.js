// Simulates YouTube's desktop app: a single document, hidden inactive pages, recycled cards,
// continuation loading, and one video element for both ads and videos.

const mode = location.hash;

const createElement = (tag, attributes = {}, ...children) => {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
};
const createContents = () => createElement("div", { id: "contents" });
const createGrid = (subtype) =>
  createElement(
    "ytd-browse",
    { "page-subtype": subtype },
    createElement("ytd-rich-grid-renderer", {}, createContents()),
  );

function createPlayer(id) {
  const video = createElement("video", { class: "html5-main-video" });
  const player = createElement("div", { id }, video);
  player.getVideoData = () => ({ video_id: player.clip?.id, title: player.clip?.title });
  player.getPlayerResponse = () => player.clip?.response;
  const startPlayback = (source) => {
    video.src = source;
    if (mode !== "#no-autoplay") video.play().catch(() => {});
  };
  player.load = (clip, adSeconds) => {
    player.clip = clip;
    player.classList.toggle("ad-showing", Boolean(adSeconds));
    video.onended = () => adSeconds && player.load(clip, 0);
    startPlayback(`/media/${adSeconds || clip.duration}`);
  };
  player.stop = () => video.pause();
  return player;
}

const player = createPlayer("movie_player");
const shortsPlayer = createPlayer("shorts-player");
const preview = createPlayer("inline-preview-player");
const stage = createElement("div", { id: "primary" }, player);
const sidebar = createElement(
  "ytd-watch-next-secondary-results-renderer",
  {},
  createElement(
    "div",
    { id: "items" },
    createElement("ytd-item-section-renderer", {}, createContents()),
  ),
);
const pages = {
  home: createGrid("home"),
  subscriptions: createGrid("subscriptions"),
  channel: createGrid("channels"),
  search: createElement(
    "ytd-search",
    {},
    createElement("ytd-section-list-renderer", {}, createContents()),
  ),
  watch: createElement(
    "ytd-watch-flexy",
    {},
    stage,
    createElement("div", { id: "related" }, sidebar),
  ),
  shorts: createElement("ytd-shorts", {}, shortsPlayer),
};
const miniplayer = createElement("ytd-miniplayer");
const manager = createElement("ytd-page-manager");
const box = createElement("input", { name: "search_query", placeholder: "Search" });
const masthead = createElement(
  "form",
  { id: "masthead" },
  createElement("a", { id: "logo", href: "/" }, "Home"),
  createElement("a", { id: "subscriptions", href: "/feed/subscriptions" }, "Subscriptions"),
  box,
);
const app = createElement("ytd-app", {}, masthead, manager, miniplayer, preview);
document.body.append(app);
shortsPlayer.firstChild.loop = true;

function createLockup() {
  const byline = createElement(
    "yt-content-metadata-view-model",
    {},
    createElement("div"),
    createElement("div", {}, "9 views"),
  );
  const thumbnail = createElement("a", { class: "thumbnail" }, createElement("badge-shape"));
  return createElement(
    "yt-lockup-view-model",
    {},
    thumbnail,
    createElement("h3", {}, createElement("a")),
    byline,
  );
}

function createLegacyCard() {
  const name = createElement("ytd-channel-name", {}, createElement("div", { id: "text" }));
  const thumbnail = createElement("a", { class: "thumbnail" }, createElement("badge-shape"));
  const title = createElement("h3", {}, createElement("a", { id: "video-title" }));
  return createElement("ytd-video-renderer", {}, thumbnail, title, name);
}

function bindCard(card, clip, surface) {
  card.clip = clip;
  for (const link of card.querySelectorAll(".thumbnail, h3 a")) {
    link.href = `/watch?v=${clip.id}&pp=token`;
  }
  card.querySelector("h3 a").textContent = clip.title;
  card.querySelector("badge-shape").textContent = clip.clock;
  const byline = card.querySelector("#text, yt-content-metadata-view-model > div");
  const linked = createElement("a", { href: `/${clip.handle}` }, clip.channel);
  byline.replaceChildren({ watch: clip.channel, channel: "9 views" }[surface] ?? linked);
  card.querySelector("yt-thumbnail-overlay-progress-bar-view-model")?.remove();
  return card;
}

function createCard(surface) {
  if (surface === "search") return createLegacyCard();
  return surface === "watch"
    ? createLockup()
    : createElement("ytd-rich-item-renderer", {}, createLockup());
}

function createAdAndShelf(data) {
  const ad =
    data.ad &&
    createElement("ytd-ad-slot-renderer", {}, bindCard(createLockup(), data.ad, "search"));
  const shelved = data.shelf.map((clip) => bindCard(createLegacyCard(), clip, "search"));
  const shelf =
    shelved.length && createElement("ytd-shelf-renderer", {}, "People also watched", ...shelved);
  return [ad, shelf].filter(Boolean);
}

/** Binds `data.clips` to the cards of `list` from index `from`, creating cards as needed. */
function fillList(list, data, from) {
  const cards = [...list.children].filter((child) => child.clip);
  const loader = list.querySelector(":scope > ytd-continuation-item-renderer");
  data.clips.forEach((clip, n) => {
    const card = bindCard(cards[from + n] ?? createCard(data.surface), clip, data.surface);
    if (!card.isConnected) list.insertBefore(card, loader);
  });
  for (const spare of cards.slice(from + data.clips.length)) spare.remove();
  if (from) return;
  for (const old of list.querySelectorAll("ytd-ad-slot-renderer, ytd-shelf-renderer")) old.remove();
  list
    .querySelector(":scope > :nth-child(1 of :not(iframe, div))")
    ?.after(...createAdAndShelf(data));
}

const fetchBatch = async (from) => {
  const parameters = new URLSearchParams({ url: location.pathname + location.search, from });
  return (await fetch(`/youtubei/v1/browse?${parameters}`)).json();
};

let loaderObserver = null;
function renderBatch(data, from) {
  const outer = pages[data.surface].querySelector("#contents");
  if (!outer) return;
  loaderObserver?.disconnect();
  outer.querySelector(":scope > ytd-continuation-item-renderer")?.remove();
  if (data.surface === "search") {
    // One section a batch.
    const sections = [...outer.querySelectorAll("ytd-item-section-renderer")];
    if (!from) for (const old of sections.slice(1)) old.remove();
    const section =
      (!from && sections[0]) || createElement("ytd-item-section-renderer", {}, createContents());
    if (!section.isConnected) outer.append(section);
    fillList(section.firstChild, data, 0);
  } else fillList(outer, data, from);
  if (!data.more) return;
  const loader = outer.appendChild(createElement("ytd-continuation-item-renderer"));
  loaderObserver = new IntersectionObserver(async (entries) => {
    if (!entries.at(-1).isIntersecting) return;
    loaderObserver.disconnect();
    const next = from + data.clips.length;
    const batch = await fetchBatch(next);
    if (loader.isConnected) renderBatch(batch, next);
  });
  loaderObserver.observe(loader);
}

const dispatchAppEvent = (name) => app.dispatchEvent(new CustomEvent(name, { bubbles: true }));

async function renderPage() {
  loaderObserver?.disconnect();
  preview.stop();
  const data = await fetchBatch(0);
  dispatchAppEvent("yt-page-data-fetched");
  const page = pages[data.surface];
  if (!page.isConnected) manager.append(page);
  for (const other of Object.values(pages)) {
    other.toggleAttribute("hidden", other !== page);
    other.role = other === page ? "main" : null;
  }
  scrollTo(0, 0);
  shortsPlayer.stop();
  if (data.surface === "watch") {
    page.setAttribute("video-id", data.playing.id);
    if (player.parentNode !== stage) stage.append(player);
    player.load(data.playing, data.adSeconds);
  } else if (player.parentNode === stage) player.stop();
  if (data.surface === "shorts") shortsPlayer.load(data.playing, 0);
  // The cards may be bound after the navigation is announced, as on a slow machine.
  if (mode === "#late-cards") setTimeout(() => renderBatch(data, 0), 300);
  else renderBatch(data, 0);
  dispatchAppEvent("yt-navigate-finish");
  dispatchAppEvent("yt-page-data-updated");
  document.body.dataset.url = location.pathname + location.search;
}

window.navigateTo = (url) => {
  dispatchAppEvent("yt-navigate-start");
  history.pushState(null, "", url);
  return renderPage();
};
window.openMiniplayer = () => {
  miniplayer.append(player);
  return window.navigateTo("/");
};
/** A filter chip: other videos in the same cards, with no navigation. */
window.applyFilter = async () => renderBatch(await fetchBatch(0), 0);

addEventListener("popstate", renderPage);
masthead.onsubmit = (event) => {
  event.preventDefault();
  window.navigateTo(`/results?${new URLSearchParams({ search_query: box.value })}`);
};
app.onclick = (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey) return;
  event.preventDefault();
  window.navigateTo(link.getAttribute("href"));
};
app.onmouseover = (event) => {
  const clip = event.target.closest(".thumbnail")?.closest("#contents > *")?.clip;
  if (clip) preview.load(clip, 0);
  else preview.stop();
};
renderPage();
