// Opened results, attention and scroll depth.

/**
 * A result that the user may be opening. The background records `open` only once a navigation to
 * `href` follows, so a dismissed context menu records nothing.
 */
interface Opening {
  page: string;
  /** The link as the browser will request it; never stored. */
  href: string;
  /** The destination, unwrapped and scrubbed. */
  url: string;
  title: string;
  rank: number | null;
  how: NonNullable<Protocol.VisitOpened["how"]>;
  block?: Block;
  host_only?: boolean;
}

/** A link outside the result list. */
type BlockLink = Pick<Opening, "url" | "title" | "block" | "host_only">;

interface BackgroundMessages {
  /** `result` is the listed result, if any, to be checked against the exclusions. */
  opening: { kind: "opening"; opening: Opening; result?: Protocol.Result };
  /** Makes the background query the window focus and send `attention` to the tab. */
  "check-attention": { kind: "check-attention" };
  /** From a page of a trail. `depth` is from 0 to 1. Returns whether to keep measuring. */
  scrolled: { kind: "scrolled"; depth: number };
}

interface TabMessages {
  /** `attended`: the tab is active in the focused window; the machine is not locked or idle. */
  attention: { kind: "attention"; attended: boolean };
}
