// The history card.

interface BackgroundMessages {
  /** A trusted click or Enter on `host` may submit one of the texts with these `hashes`. */
  "search-gesture": { kind: "search-gesture"; host: string; hashes: number[] };
  /** Returns the HistoryCard of `page`, or null, as always if the user did not submit `query`. */
  "history-card": { kind: "history-card"; page: string; host: string; query: string };
}
