// Maps message types to handlers. A feature adds a module to handlers/, registers its handlers
// there at import time, and lists the module in handlers/index.js.

/** @type {Map<string, (message: any, tabId: number) => unknown>} */
const tabHandlers = new Map();
/** @type {Map<string, ((message: any) => unknown)[]>} */
const daemonListeners = new Map();

/**
 * Registers the handler for messages of `kind` from content scripts, frames and the popup. Its
 * awaited return value is the response. `tabId` is `TAB_ID_NONE` for the popup.
 * @template {ToBackground["kind"]} Kind
 * @param {Kind} kind
 * @param {(message: Extract<ToBackground, {kind: Kind}>, tabId: number) => unknown} handler
 */
export function registerTabHandler(kind, handler) {
  if (tabHandlers.has(kind)) throw new Error(`A handler for kind="${kind}" is already registered.`);
  tabHandlers.set(kind, handler);
}

/** @param {string} kind */
export const getTabHandler = (kind) => tabHandlers.get(kind);

/**
 * Adds a listener for the daemon's messages of `type`, except those that answer a pending request.
 * @template {Protocol.DaemonMessage["type"]} Type
 * @param {Type} type
 * @param {(message: Extract<Protocol.DaemonMessage, {type: Type}>) => unknown} listener
 */
export function addDaemonListener(type, listener) {
  daemonListeners.set(type, [...(daemonListeners.get(type) ?? []), listener]);
}

/** @param {Protocol.DaemonMessage} message */
export function notifyDaemonListeners(message) {
  for (const listener of daemonListeners.get(message.type) ?? []) listener(message);
}
