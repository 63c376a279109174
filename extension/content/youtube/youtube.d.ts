type Surface = NonNullable<Protocol.PageOpened["surface"]>;

/** shared/youtube.json. docs/youtube.md explains every key. */
declare var YOUTUBE: { surfaces: Record<Surface, { path: string; list: string }> } & Record<
  | "app"
  | "items"
  | "card"
  | "not_a_card"
  | "playlist"
  | "shelf"
  | "cell"
  | "link"
  | "title"
  | "channel"
  | "channel_link"
  | "channel_heading"
  | "badge"
  | "live"
  | "started"
  | "paywalled"
  | "player"
  | "preview"
  | "ad_playing"
  | "subscribed",
  string[]
>;
