// Ranking hints: what the daemon decides about a page before its list exists.

/** The fields of a `page` event that are known when the navigation starts. */
type ExpectedPage = Omit<EventPayload<Protocol.PageOpened>, "type">;

interface BackgroundMessages {
  /** Returns the RankingHint for `page`, or null if the daemon failed to give one. */
  hint: { kind: "hint"; page: ExpectedPage };
}
