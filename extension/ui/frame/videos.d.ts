/** The state of the recommendations frame. */
interface VideosState {
  page: string;
  theme: Theme;
  intent: Protocol.Advice["intent"];
  offers: Protocol.Offer[];
  /** A `row` has tiles. A `strip` has small cards beside the heading, and a `column` below it. */
  layout: "row" | "strip" | "column";
  columns: number;
  /** The user has agreed to requests to YouTube. */
  thumbnails: boolean;
  /** The user has not yet answered the consent prompt. */
  asking: boolean;
}
