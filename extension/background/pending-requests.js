// Requests awaiting the daemon's advice or reply. Each resolves to null on timeout or failure.

import { client, getByteLength, serializeMessage } from "./batches.js";
import { connectToDaemon, sendToDaemon } from "./connection.js";

const ADVICE_TIMEOUT_MS = 5000;
const REPLY_TIMEOUT_MS = 25_000;

/** @typedef {{page?: string | null, last?: number, id?: number, settle(value: unknown): void}} PendingRequest */

/** @type {Set<PendingRequest>} */
const pendingRequests = new Set();
let lastRequestId = 0;

/** @param {Omit<PendingRequest, "settle">} criteria @param {number} timeoutMs */
function waitForResponse(criteria, timeoutMs) {
  return new Promise((resolve) => {
    const timer = setTimeout(() => pending.settle(null), timeoutMs);
    const pending = {
      ...criteria,
      /** @param {unknown} value */
      settle(value) {
        clearTimeout(timer);
        pendingRequests.delete(pending);
        resolve(value);
      },
    };
    pendingRequests.add(pending);
  });
}

/** @param {string | null | undefined} page @param {number} last The `seq` of the last event. */
export const waitForAdvice = (page, last) => waitForResponse({ page, last }, ADVICE_TIMEOUT_MS);

/** @param {Protocol.Request} request */
export async function sendRequest(request) {
  await connectToDaemon();
  const id = ++lastRequestId;
  const text = serializeMessage({ type: "ask", id, request });
  if (getByteLength(text) > PROTOCOL.maxMessageBytes || !sendToDaemon(text)) return null;
  return waitForResponse({ id }, REPLY_TIMEOUT_MS);
}

/**
 * Resolves the pending request that `message` answers. Returns whether it consumed `message`.
 * @param {Protocol.DaemonMessage} message
 */
export function resolvePendingRequest(message) {
  for (const pending of pendingRequests) {
    if (message.type === "advice" && pending.page === message.page) {
      pending.settle(message);
      return true;
    }
    if ((message.type === "reply" || message.type === "error") && pending.id) {
      if (pending.id !== message.id) continue;
      pending.settle(message.type === "reply" ? message.value : null);
      return true;
    }
    // Advice comes before the acknowledgement, or not at all.
    if (message.type === "ack" && message.client === client) {
      if (pending.last && pending.last <= message.seq) pending.settle(null);
    }
  }
  return false;
}

export function cancelPendingRequests() {
  for (const pending of pendingRequests) pending.settle(null);
}
