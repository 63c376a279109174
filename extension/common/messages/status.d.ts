// Connection status, settings and the popup.

interface Status {
  /** The daemon responds, or did when the background worker last ran. */
  connected: boolean;
  /** The last known settings; null before the first pairing. */
  settings: Protocol.Settings | null;
  /** The connection error and its remedy, as shown to the user. */
  problem: string | null;
}

/** A tab's current page view, as shown in the popup. */
interface Description {
  site: string;
  name: string;
  page: string | null;
  /** "off" when paused or excluded; null when the page is not a search, or is still loading. */
  status: Protocol.ListRead["status"] | "off" | null;
  /** The structural reader read the page, because the site's selectors did not. */
  hasStaleRules?: boolean;
}

interface BackgroundMessages {
  /** Returns a Status without waiting for the daemon. */
  status: { kind: "status" };
  /** From the popup. Applies `changes` at once, even when disconnected. Returns a Status. */
  pause: { kind: "pause"; changes: Partial<Protocol.Settings> };
  /** From the popup. Without `code`, retries the native host. Returns a Status. */
  pair: { kind: "pair"; code?: string };
}

interface TabMessages {
  /** Broadcast when the connection or the settings change. */
  status: { kind: "status"; status: Status };
  /** From the popup. Returns a Description. */
  describe: { kind: "describe" };
  /** From the popup. Downloads a scrubbed copy of the page. */
  "save-fixture": { kind: "save-fixture" };
}
