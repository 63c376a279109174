// The content script's client for the background. common/messages/ defines the messages.

export const background = {
  /** @type {Status | null} Null until the background first responds. */
  status: null,

  /**
   * Returns the response, or null if the extension was updated or removed since the page loaded.
   * @param {ToBackground} message
   * @returns {Promise<any>}
   */
  async sendMessage(message) {
    try {
      return (await chrome.runtime.sendMessage(message)) ?? null;
    } catch {
      return null;
    }
  },

  /** Also starts the background worker, so that its socket is open before results are read. */
  async refreshStatus() {
    this.status = (await this.sendMessage({ kind: "status" })) ?? this.status;
  },

  /**
   * Calls `listener` until `signal` aborts. A return value other than undefined is the response.
   * @param {(message: ToTab) => unknown} listener
   * @param {AbortSignal} [signal]
   */
  addListener(listener, signal) {
    /** @type {Parameters<typeof chrome.runtime.onMessage.addListener>[0]} */
    const handleMessage = (message, _sender, sendResponse) => {
      const response = listener(message);
      if (response !== undefined) sendResponse(response);
    };
    chrome.runtime.onMessage.addListener(handleMessage);
    signal?.addEventListener("abort", () =>
      chrome.runtime?.onMessage.removeListener(handleMessage),
    );
  },
};

/** Resolves once the first status request has completed. */
export const statusLoaded = background.refreshStatus();

background.addListener((message) => {
  if (message.kind === "status") background.status = message.status;
});

// A page in the back/forward cache misses status broadcasts, including a pause.
addEventListener("pageshow", (event) => event.persisted && background.refreshStatus());
