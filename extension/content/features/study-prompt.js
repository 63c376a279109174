// A study's prompt, in a corner away from the list and the control. The daemon decides which is
// due.

import { background } from "../background-client.js";
import { ExtensionFrame } from "../frames/extension-frame.js";
import { readPageTheme } from "../frames/theme.js";
import { UnloadListener } from "../frames/unload-listener.js";

const REFRESH_DELAY_MS = 500;

/** @implements {ViewFeature} */
export class StudyPrompt {
  /** @type {ExtensionFrame | null} */
  #frame = null;
  #unloadListener;
  #view;

  /** @param {PageView} view */
  constructor(view) {
    const signal = view.endSignal;
    this.#view = view;
    // Returning from a result can make a question due, once the end of the visit is recorded.
    const scheduleRefresh = () => setTimeout(() => this.#refreshPrompt(), REFRESH_DELAY_MS);
    for (const type of ["pageshow", "visibilitychange"]) {
      addEventListener(type, scheduleRefresh, { signal, capture: true });
    }
    this.#unloadListener = new UnloadListener(
      { onUnload: () => this.#removeFrame(), onCancel: scheduleRefresh },
      signal,
    );
    signal.addEventListener("abort", () => this.#removeFrame());
  }

  onListRecorded() {
    this.#refreshPrompt();
  }

  /** @param {{prompt: string, answer: Protocol.StudyStep["answer"]}} [step] */
  async #refreshPrompt(step) {
    const view = this.#view;
    if (!view.status || !view.isRecordable || document.hidden || view.endSignal.aborted) return;
    /** @type {Protocol.Prompt | null} */
    const prompt = await background.sendMessage({
      kind: "ask",
      request: { type: "study_step", page: view.id, ...step },
    });
    if (!prompt || view.endSignal.aborted || this.#unloadListener.isUnloading)
      return this.#removeFrame();
    const onYouTube = view.options.page.site === "youtube";
    // The displayed list predates the assigned task, so clicks on it would not count.
    if (step && prompt.kind === "work" && onYouTube) return location.assign("/");
    const theme = readPageTheme();
    this.#frame ??= new ExtensionFrame("Berrypick: study", (action) => this.#handleAction(action), {
      file: "study.html",
    });
    const [startSide, endSide] = theme.rtl ? ["right", "left"] : ["left", "right"];
    const corner = onYouTube
      ? { [startSide]: "16px", bottom: "16px" }
      : { [endSide]: "16px", top: "104px" };
    Object.assign(this.#frame.element.style, corner);
    const room = { width: document.documentElement.clientWidth, height: innerHeight };
    this.#frame.showState({ prompt, theme, room });
  }

  /** @param {FrameAction} action */
  #handleAction(action) {
    if (action.do === "study") this.#refreshPrompt(action.step);
  }

  #removeFrame() {
    this.#frame?.remove();
    this.#frame = null;
  }
}
