// Messages between a content script and its frames. The background relays them within the tab.

/** A displayed result. `shift` is the number of positions that it moved up. */
interface Row {
  rank: number;
  url: string;
  title: string;
  shift: number;
  reason: string;
  opened: boolean;
  folded: boolean;
  video?: Protocol.Video | null;
}

type PanelState = Protocol.Panel & Partial<Protocol.VideoPreferenceSummary>;

interface FrameState {
  page: string;
  theme: Theme;
  /** The size of the page's viewport. */
  room: { width: number; height: number };
  /** The user has scrolled past the first viewport. */
  scrolled: boolean;
  unreadable: boolean;
  connected: boolean;
  intent: Protocol.Advice["intent"];
  /** From this site's history alone. The page can measure the collapsed control, which shows it. */
  siteIntent: Protocol.Advice["intent"];
  corrected: boolean;
  /** The displayed list differs from the site's. */
  changed: boolean;
  /** Some advice is not applied: it arrived late, or was `undone`. */
  waiting: boolean;
  undone: boolean;
  /** Hidden results are displayed, dimmed. */
  revealed: boolean;
  onVideoSite?: boolean;
  /** Incremented by the advice on each user action, which may have changed the panel. */
  revision: number;
  rows: Row[];
  /** The offers not already in the first viewport, and all `cross_site` ones. */
  offers: (Protocol.Offer & { href: string })[];
  searchUrl: string;
  /** If set, the frame shows the menu of the result at this rank instead of the control. */
  menu?: number;
  /** Incremented each time the keyboard shortcut opens the control. */
  summoned?: number;
}

interface StudyState extends Pick<FrameState, "theme" | "room"> {
  prompt: Protocol.Prompt;
}

/** The history card's form, its position in the document, its width and its maximum height. */
interface CardSlot {
  form: "card" | "strip" | "badge";
  left: number;
  top: number;
  width: number;
  height: number;
}

interface HistoryCardState extends Pick<FrameState, "page" | "theme" | "room" | "searchUrl"> {
  card: Protocol.HistoryCard;
  slot: CardSlot;
  /** The user opened the card beyond its slot. */
  expanded: boolean;
}

type AnyFrameState = FrameState | VideosState | StudyState | HistoryCardState;

type FrameAction =
  | { do: "study"; step?: { prompt: string; answer: Protocol.StudyStep["answer"] } }
  | { do: "start" | "close" | "expand" | "save-copy" }
  | { do: "dismiss"; url: string | null }
  | { do: "resize"; width: number; height: number }
  | { do: "choose"; ours: boolean }
  | { do: "reveal"; revealed: boolean }
  | { do: "record"; event: EventPayload }
  | { do: "advise"; event: EventPayload };

type FrameMessage =
  | { kind: "to-frame"; key: string; state: AnyFrameState }
  | { kind: "from-frame"; key: string; action: FrameAction };
