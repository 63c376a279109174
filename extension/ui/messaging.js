// Messages from the frames and the popup to the background.

/**
 * Resolves to the background's response, or to null if it cannot be reached.
 * @param {ToBackground} message @returns {Promise<any>}
 */
export const sendToBackground = (message) => chrome.runtime.sendMessage(message).catch(() => null);

/**
 * Resolves to the daemon's reply to `request`, or to null on failure.
 * @param {Protocol.Request} request
 */
export const requestFromDaemon = (request) => sendToBackground({ kind: "ask", request });
