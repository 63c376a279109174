// This frame's UI state, and its messaging with the content script and the daemon.

import { requestFromDaemon, sendToBackground } from "../messaging.js";

const key = location.hash.slice(1);

export const main = /** @type {HTMLElement} */ (document.querySelector("main"));

export const session = {
  /** @type {PanelState | null} Loaded when the control is expanded or a menu opens. */
  panel: null,
  expanded: false,
  dismissed: false,
  /** @type {Map<string, boolean>} The sections that the user has opened or closed. */
  sections: new Map(),
  render() {},
};

/** @param {FrameAction} action */
export function sendAction(action) {
  return sendToBackground({ kind: "relay", message: { kind: "from-frame", key, action } });
}

/** @template {AnyFrameState} State @param {(state: State) => void} listener */
export function addStateListener(listener) {
  chrome.runtime.onMessage.addListener((/** @type {ToTab} */ message) => {
    if (message.kind === "to-frame" && message.key === key)
      listener(/** @type {State} */ (message.state));
    if (message.kind === "daemon" && message.message.type === "forgotten") {
      session.panel = null;
      session.render();
    }
  });
}

/** @type {Set<PanelState>} For each panel request in flight, the changes made since. */
const inFlightChanges = new Set();

/** @param {Pick<FrameState, "page" | "onVideoSite">} state */
export async function loadPanel({ page, onVideoSite }) {
  /** @type {PanelState} */
  const changes = {};
  inFlightChanges.add(changes);
  main.ariaBusy = "true";
  const [reply, videoPreferences] = await Promise.all([
    requestFromDaemon({ type: "panel", page, is_open: session.expanded }),
    onVideoSite && requestFromDaemon({ type: "video_preferences", page }),
  ]);
  inFlightChanges.delete(changes);
  main.ariaBusy = inFlightChanges.size ? "true" : null;
  const panel = reply && { ...reply, ...videoPreferences, ...changes };
  if (JSON.stringify(panel) === JSON.stringify(session.panel)) return;
  session.panel = panel;
  session.render();
}

/**
 * Renders `change` at once, before the daemon has confirmed it.
 * @param {PanelState} change
 */
export function updatePanelOptimistically(change) {
  for (const changes of inFlightChanges) Object.assign(changes, change);
  session.panel = { ...session.panel, ...change };
  session.render();
}
