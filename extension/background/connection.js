// The WebSocket to the daemon. It is opened on demand, with a bounded number of retries.

import { createId } from "../common/ids.js";
import { callNativeHost, endpoint, verifyDaemon } from "./pairing.js";
import { createPersistedValue } from "./persisted-state.js";

const HANDSHAKE_TIMEOUT_MS = 5000;
const FIRST_RETRY_MS = 250;
const MAX_RETRIES = 6;
const MIN_HOST_CALL_INTERVAL_MS = 5000;
const NO_RESPONSE_MESSAGE = "Berrypick does not answer. Searches are kept until it does.";

/** Whether a connection attempt may start the daemon. A higher value takes precedence. */
const START_MODE = { never: 0, unlessStopped: 1, always: 2 };

/** Callbacks, assigned by handlers/connection.js. */
export const connectionHooks = {
  /** @param {Protocol.DaemonMessage} _message */
  onMessage(_message) {},
  onClose() {},
  onFailure() {},
  onStatusChange() {},
  hasPendingEvents: () => false,
};

/** @type {WebSocket | null} */
let socket = null;
/** @type {Promise<void> | null} */
let currentAttempt = null;
/** @type {Promise<string | null | undefined>} The latest attempt at the stored endpoint. */
let directAttempt = Promise.resolve(null);
let requestedStartMode = START_MODE.never;
let retryCount = 0;
let retryTimer = 0;
let hostCalledAt = 0;
let lastMessageAt = 0;

/** Persisted, so that a restarted worker can tell a tab at once whether to wait for advice. */
export const connectionState = createPersistedValue("session", "health", {
  connected: false,
  problem: /** @type {string | null} */ (null),
});

/** Identifies this browser profile, so that the daemon can track whose backlog is outstanding. */
const installationId = createPersistedValue(
  "local",
  "installationId",
  /** @type {string | null} */ (null),
);

function getInstallationId() {
  if (!installationId.value) {
    installationId.value = createId();
    installationId.save();
  }
  return installationId.value;
}

/** @param {boolean} connected @param {string | null} problem */
function setConnectionState(connected, problem) {
  if (connectionState.value.connected === connected && connectionState.value.problem === problem)
    return;
  connectionState.value = { connected, problem };
  connectionState.save();
  connectionHooks.onStatusChange();
}

/**
 * Opens the socket. Resolves to null after the daemon's `welcome`, or to an error message.
 * @returns {Promise<string | null>}
 */
function openSocket() {
  const { port, token } = /** @type {import("./pairing.js").DaemonEndpoint} */ (endpoint.value);
  const newSocket = new WebSocket(`ws://127.0.0.1:${port}/ws`);
  const timer = setTimeout(() => newSocket.close(), HANDSHAKE_TIMEOUT_MS);
  const agent = location.protocol === "moz-extension:" ? "firefox" : "chromium";
  const version = chrome.runtime.getManifest().version;
  const hello = { type: "hello", protocol: PROTOCOL.version, token, agent, version };
  newSocket.onopen = () =>
    newSocket.send(JSON.stringify({ ...hello, installation: getInstallationId() }));
  return new Promise((resolve) => {
    newSocket.onmessage = ({ data }) => {
      /** @type {Protocol.DaemonMessage} */
      const message = JSON.parse(data);
      lastMessageAt = Date.now();
      if (message.type === "welcome") {
        clearTimeout(timer);
        socket = newSocket;
        retryCount = 0;
      }
      if (socket !== newSocket)
        return resolve(message.type === "error" ? message.message : NO_RESPONSE_MESSAGE);
      connectionHooks.onMessage(message);
      setConnectionState(true, null);
      resolve(null);
    };
    newSocket.onclose = () => {
      clearTimeout(timer);
      resolve(NO_RESPONSE_MESSAGE);
      if (socket !== newSocket) return;
      socket = null;
      connectionHooks.onClose();
      setConnectionState(false, null);
      scheduleRetry();
    };
  });
}

async function attemptConnection() {
  const startMode = requestedStartMode;
  requestedStartMode = START_MODE.never;
  directAttempt = verifyDaemon().then((isVerified) => (isVerified ? openSocket() : undefined));
  let problem = await directAttempt;
  if (socket) return;
  setConnectionState(false, problem ?? connectionState.value.problem);
  const isThrottled = Math.abs(Date.now() - hostCalledAt) <= MIN_HOST_CALL_INTERVAL_MS;
  if (startMode === START_MODE.always || (startMode === START_MODE.unlessStopped && !isThrottled)) {
    hostCalledAt = Date.now();
    const hostProblem = await callNativeHost(startMode === START_MODE.always);
    problem = hostProblem ? (problem ?? hostProblem) : await openSocket();
    if (socket) hostCalledAt = 0;
    else setConnectionState(false, problem);
  }
}

function scheduleRetry() {
  clearTimeout(retryTimer);
  if (retryCount >= MAX_RETRIES) return;
  const retryConnection = () =>
    ensureConnection(
      connectionHooks.hasPendingEvents() ? START_MODE.unlessStopped : START_MODE.never,
    );
  retryTimer = setTimeout(retryConnection, FIRST_RETRY_MS * 2 ** retryCount++);
}

/** @param {number} startMode */
function ensureConnection(startMode) {
  if (socket) return Promise.resolve();
  requestedStartMode = Math.max(requestedStartMode, startMode);
  currentAttempt ??= (async () => {
    // An uncaught rejection would leave `currentAttempt` set, and block all later attempts.
    do await attemptConnection().catch(console.error);
    while (!socket && requestedStartMode !== START_MODE.never);
    requestedStartMode = START_MODE.never;
    currentAttempt = null;
    if (socket) return;
    connectionHooks.onFailure();
    scheduleRetry();
  })();
  return currentAttempt;
}

/**
 * Resolves when the socket is open or the attempt has failed.
 * @param {boolean} isSearching If true, the daemon is started even after `berrypick stop`.
 */
export const connectToDaemon = (isSearching = false) =>
  ensureConnection(isSearching ? START_MODE.always : START_MODE.unlessStopped);

/**
 * Waits up to `timeoutMs` for a running daemon to send its settings, which may have changed while
 * the worker was stopped.
 * @param {number} timeoutMs
 */
export async function waitForSettings(timeoutMs) {
  connectToDaemon();
  if (socket) return;
  await Promise.race([directAttempt, new Promise((resolve) => setTimeout(resolve, timeoutMs))]);
}

/** @param {string} text */
export function sendToDaemon(text) {
  socket?.send(text);
  return socket !== null;
}

/**
 * Marks the connection as down if no message has arrived after `since`. A hung daemon leaves its
 * socket open.
 * @param {number} since When the unanswered message was sent (Unix ms).
 */
export function reportIfUnresponsive(since) {
  if (socket && lastMessageAt < since) setConnectionState(false, NO_RESPONSE_MESSAGE);
}
