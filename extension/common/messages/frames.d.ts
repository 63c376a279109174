// Transport between a content script and its frames. ui/frame defines the payloads.

/** The page's appearance, which the extension's frames match. */
interface Theme {
  dark: boolean;
  background: string;
  accent: string;
  font: string;
  rtl: boolean;
}

interface BackgroundMessages {
  /** Forwards `message` to every frame of the sender's tab. */
  relay: { kind: "relay"; message: FrameMessage };
}

interface TabMessages {
  frame: FrameMessage;
}
