/** The navigation controller's state at the time of a scan. */
interface ScanState {
  /** The adapter's `loadTimeoutMs` has elapsed since the load or navigation. */
  timedOut: boolean;
  /** The current view had read results when the scan began. */
  hasResults: boolean;
  /** A read delay has elapsed, or the document has loaded. */
  forced: boolean;
}

/** What can be known about a page without reading its results. */
interface PageProbe<Route = any> {
  /** Returns the page to request a ranking hint for, or null if it must wait for advice. */
  getExpectedPage(route: Route, previousView: PageView | null): ExpectedPage | null;
  /** Returns the list's containers that hold a result. Must not read text or layout. */
  findListElements?(): Element[];
  /** Whether two results have much the same snippet. Must be far cheaper than a scan. */
  hasRepeatedSnippet?(): boolean;
  /** False if the site's lists are never reordered, so that no hint is needed. */
  readonly reordersLists: boolean;
}

/**
 * What the navigation controller needs to know about one site. A `Route` is the JSON-serializable
 * part of the URL that identifies a result list: a change of route ends the page view.
 */
interface SiteAdapter<Route> {
  readonly site: { id: string; name: string };
  /** How long the site may take to render results before the page is read as it is. */
  readonly loadTimeoutMs: number;
  /** The timeout starts at DOMContentLoaded, not at the start of the document. */
  readonly timeoutStartsAtLoad: boolean;
  /** Attributes whose mutation can change the list. */
  readonly observedAttributes: string[];
  /** Scan once per animation frame, not once per batch of mutations. */
  readonly scansPerFrame: boolean;

  /** Returns the route of the current URL, or null if the page has no result list. */
  getRoute(): Route | null;
  /** Whether `records` require a scan. `isPending`: the list is not completely read yet. */
  shouldScan(records: MutationRecord[], isPending: boolean): boolean;
  extractResults(route: Route): ExtractedResult[];
  /** Returns the page-level evidence of intent. Called only when a list is recorded. */
  extractSignals?(): Signal[];
  /** Whether `results` are exactly those last read, so that the scan can stop. */
  isUnchanged?(results: ExtractedResult[]): boolean;
  /** Whether `results` are the previous view's, which the site has not replaced yet. */
  isStale(results: ExtractedResult[], state: ScanState): boolean;
  /** Returns the status of a page without results, or null if results may still arrive. */
  getEmptyStatus(route: Route, state: ScanState): PageStatus | null;
  /** Returns the milliseconds to wait for more results: 0 reads now, null awaits another scan. */
  getReadDelay(state: ScanState): number | null;
  /** Returns the options of a new view, or null if the page must not have one. */
  getViewOptions(route: Route, previousView: PageView | null): ViewOptions | null;

  onRead?(results: ExtractedResult[], route: Route): void;
  /** The list was replaced, or the route changed. `view` is the view that ended, if any. */
  onListEnd?(view: PageView | null): void;
}
