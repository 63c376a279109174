// Enabling and disabling a site from the popup.

interface BackgroundMessages {
  /**
   * Enables `endpoint` in tab `tabId` once its host permission is granted. The browser's prompt
   * can close the popup, so this is sent before the answer is known.
   */
  "enable-site": { kind: "enable-site"; endpoint: Protocol.SearchEndpoint; tabId: number };
  /** Removes the site's endpoints and its host permission. Returns a Status. */
  "disable-site": { kind: "disable-site"; site: string };
}
