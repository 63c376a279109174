// Chromium excludes a page with an extension frame from the back/forward cache, so the frames are
// removed on `beforeunload`. The unload can be cancelled, as when a result is a download.

export class UnloadListener {
  isUnloading = false;

  /** @param {{onUnload: () => void, onCancel: () => void}} callbacks @param {AbortSignal} signal */
  constructor({ onUnload, onCancel }, signal) {
    const options = { signal, capture: true };
    const beginUnload = () => {
      this.isUnloading = true;
      onUnload();
    };
    const cancelUnload = () => {
      if (!this.isUnloading) return;
      this.isUnloading = false;
      onCancel();
    };
    addEventListener("beforeunload", beginUnload, options);
    for (const type of ["pageshow", "pointerdown", "keydown", "wheel"]) {
      addEventListener(type, cancelUnload, { ...options, passive: true });
    }
  }
}
