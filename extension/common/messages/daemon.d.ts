// Events, advice and requests that the background forwards to and from the daemon.

/** An event without its timestamp and page id, which the page view adds. */
type EventPayload<Event = Protocol.ClientEvent> = Event extends unknown
  ? Omit<Event, "at" | "page">
  : never;

interface BackgroundMessages {
  /** Resolves once `events` are in the outbox, which assigns their `seq`. */
  record: { kind: "record"; events: Protocol.ClientEvent[] };
  /** Records `events`. Returns the resulting Advice, or null as soon as none can arrive. */
  advise: { kind: "advise"; events: Protocol.ClientEvent[] };
  /** Returns the daemon's reply to `request`, or null. */
  ask: { kind: "ask"; request: Protocol.Request };
}

interface TabMessages {
  /**
   * A daemon message about one of the tab's pages, or about no page, such as `forgotten`.
   * Advice that an `advise` message awaits is returned to it instead.
   */
  daemon: { kind: "daemon"; message: Protocol.DaemonMessage };
}
