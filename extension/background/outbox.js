// Buffers events until the daemon acknowledges them, and sends them in order. Browsers keep deleted
// entries in their storage files, so events stay in memory unless the acknowledgement takes longer
// than `ACK_TIMEOUT_MS`.

import { createBatches } from "./batches.js";
import {
  connectionHooks,
  connectToDaemon,
  reportIfUnresponsive,
  sendToDaemon,
} from "./connection.js";
import { createPersistedValue, createSerialQueue } from "./persisted-state.js";
import * as persistentQueue from "./persistent-queue.js";

/** @typedef {import("./batches.js").Batch} Batch */

const ACK_TIMEOUT_MS = 1000;
const MAX_ENTRIES_IN_FLIGHT = 200;

const memoryQueue = createPersistedValue("session", "outbox", /** @type {Batch[]} */ ([]));
const runDiskJob = createSerialQueue();
/** @type {Map<string, number>} */
const acknowledgedSeqs = new Map();
/**
 * What was sent on the open socket: each client's last `seq`, and the persistent queue's head.
 * @type {{sent: Map<string, number>, entries: Batch[][]} | null}
 */
let socketState = null;
let ackTimer = 0;
let drainReportPending = false;

/** @param {Batch} batch */
const isAcknowledged = ({ client, last }) => last <= (acknowledgedSeqs.get(client) ?? 0);

export const isEmpty = () => !memoryQueue.value.length && !persistentQueue.getLength();

/** @param {Batch[]} batches */
function sendBatches(batches) {
  for (const { client, last, text } of batches) {
    if (!socketState || last <= (socketState.sent.get(client) ?? 0)) continue;
    socketState.sent.set(client, last);
    sendToDaemon(text);
  }
}

function sendMemoryQueue() {
  if (socketState?.entries.length === persistentQueue.getLength()) sendBatches(memoryQueue.value);
  sendDrainReport();
}

function sendDrainReport() {
  if (!drainReportPending || !socketState || !isEmpty()) return;
  drainReportPending = false;
  sendToDaemon(JSON.stringify({ type: "drained", at: Date.now() / 1000 }));
}

/** Sends `drained` once the outbox is empty, so that the daemon can delete its backlog rules. */
export function scheduleDrainReport() {
  drainReportPending = true;
  sendDrainReport();
}

async function drainPersistentQueue() {
  const current = socketState;
  while (current && current === socketState) {
    const { entries } = current;
    const firstPendingIndex = entries.findIndex((entry) => !entry.every(isAcknowledged));
    const acknowledgedEntries = entries.splice(
      0,
      firstPendingIndex < 0 ? entries.length : firstPendingIndex,
    );
    if (acknowledgedEntries.length) await persistentQueue.removeEntries(acknowledgedEntries);
    if (
      entries.length === persistentQueue.getLength() ||
      entries.length > MAX_ENTRIES_IN_FLIGHT / 2
    )
      break;
    const nextEntries = await persistentQueue.readEntries(
      entries.length,
      MAX_ENTRIES_IN_FLIGHT - entries.length,
    );
    if (current !== socketState) return;
    entries.push(...nextEntries);
    sendBatches(nextEntries.flat());
  }
  sendMemoryQueue();
}

/** Moves the in-memory batches to the persistent queue. */
export const spillToDisk = () =>
  runDiskJob(async () => {
    const batches = [...memoryQueue.value];
    if (!batches.length) return;
    await persistentQueue.pushEntry(batches);
    const spilled = new Set(batches);
    memoryQueue.value = memoryQueue.value.filter((batch) => !spilled.has(batch));
    await memoryQueue.save();
    if (persistentQueue.isFull()) connectionHooks.onStatusChange();
    scheduleAckTimeout();
    await drainPersistentQueue();
  });

function scheduleAckTimeout() {
  clearTimeout(ackTimer);
  const [oldest] = memoryQueue.value;
  if (!oldest) return;
  const handleTimeout = () => {
    reportIfUnresponsive(oldest.at);
    spillToDisk();
  };
  ackTimer = setTimeout(
    handleTimeout,
    Math.min(ACK_TIMEOUT_MS, oldest.at + ACK_TIMEOUT_MS - Date.now()),
  );
}

/** Sends the buffered events, connecting first if necessary. */
export function flushOutbox() {
  if (isEmpty()) return;
  scheduleAckTimeout();
  sendMemoryQueue();
  connectToDaemon();
}

/**
 * Queues and sends `events`. In the result, `last` is the final event's `seq`, and `saved` resolves
 * once the events would survive a worker restart.
 * @param {Protocol.ClientEvent[]} events
 */
export function enqueueEvents(events) {
  const batches = createBatches(events);
  memoryQueue.value.push(...batches);
  flushOutbox();
  return { last: batches.at(-1)?.last, saved: memoryQueue.save() };
}

export function startSending() {
  socketState = { sent: new Map(), entries: [] };
  scheduleDrainReport();
  sendMemoryQueue();
  runDiskJob(drainPersistentQueue);
}

export function stopSending() {
  socketState = null;
}

/** @param {Protocol.Ack} ack */
export function acknowledgeBatches({ client, seq }) {
  acknowledgedSeqs.set(client, Math.max(seq, acknowledgedSeqs.get(client) ?? 0));
  memoryQueue.value = memoryQueue.value.filter((batch) => !isAcknowledged(batch));
  memoryQueue.save();
  scheduleAckTimeout();
  if (persistentQueue.getLength()) runDiskJob(drainPersistentQueue);
  sendDrainReport();
}
