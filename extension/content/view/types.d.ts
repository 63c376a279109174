type PageView = import("./page-view.js").PageView;
type PageStatus = NonNullable<Protocol.ListRead["status"]>;
type ViewedFields = Omit<Protocol.PageViewed, "type" | "at" | "seq" | "page">;
type ExposureTotals = ViewedFields & Required<Omit<ViewedFields, "ai_answer_seconds">>;

/** A result as a reader extracts it. */
interface ExtractedResult {
  /** The element that moves when the result is reordered. */
  card: HTMLElement;
  /** A video's own element, which begins with its thumbnail. `card` may be its whole `shelf`. */
  cell?: HTMLElement;
  shelf?: HTMLElement;
  /** The result's main link. */
  link: HTMLAnchorElement;
  result: Omit<Protocol.Result, "rank">;
}

/** An extracted result with its rank in the site's order. */
interface ResultEntry extends ExtractedResult {
  result: Protocol.Result;
}

interface ViewOptions {
  /** The fields of the view's `page` event. */
  page: Omit<EventPayload<Protocol.PageOpened>, "type">;
  reorder: Site["reorder"];
  /** The key of the view's snapshot within this tab. */
  snapshotKey: string;
  /** The URL of a search on this site, without the encoded query at its end. */
  searchUrl: string;
  features: ViewFeatureFactory[];
  /** Returns the destination of `link`, or null if following it does not open the result. */
  getDestination(link: HTMLAnchorElement, entry: ResultEntry): string | null;
  /** Describes a link outside the results, or returns null if opening it is not a visit. */
  readBlockLink?(link: HTMLAnchorElement): BlockLink | null;
  /** Returns further fields of each `list` event. */
  getListFields?(): Partial<EventPayload<Protocol.ListRead>>;
  /** Downloads a scrubbed copy of an unreadable page. */
  saveCopy?(): void;
}

/**
 * The lifecycle hooks of a per-view feature. For teardown, use the view's `endSignal` or
 * `disposeSignal`.
 */
interface ViewFeature {
  /** The list was read, whether or not it had changed. */
  onRead?(): void;
  /** A changed list was recorded and its advice request completed, or a snapshot was restored. */
  onListRecorded?(): void;
  /** The list was rendered. `mayShift`: the user asked for it, or has not seen the list yet. */
  onRender?(mayShift: boolean): void;
  /** The ranking state, the connection or the settings may have changed. */
  onStateChange?(): void;
}

type ViewFeatureFactory = (view: PageView) => ViewFeature;
