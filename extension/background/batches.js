// Assigns sequence numbers to events, and groups them into messages within the protocol's limits.

import { createId } from "../common/ids.js";

/** @typedef {{client: string, last: number, at: number, text: string}} Batch */

const ENVELOPE_BYTES = 200;

// Each worker instance has its own client id, so `seq` need not survive a crash.
export const client = createId();
let seq = 0;

/**
 * Returns `value` as JSON. Lone surrogates, which the daemon rejects, are replaced.
 * @param {unknown} value
 */
export const serializeMessage = (value) =>
  JSON.stringify(value, (_, field) => (typeof field === "string" ? field.toWellFormed() : field));

/** @param {string} text */
export const getByteLength = (text) => new TextEncoder().encode(text).length;

/** @param {Protocol.ClientEvent[]} events */
export function createBatches(events) {
  const maxPayloadBytes = PROTOCOL.maxMessageBytes - ENVELOPE_BYTES;
  /** @type {{texts: string[], bytes: number, last: number}[]} */
  const groups = [];
  for (const event of events) {
    const text = serializeMessage({ ...event, seq: ++seq });
    const bytes = getByteLength(text) + 1;
    if (bytes > maxPayloadBytes) {
      console.error(`A ${event.type} event of ${bytes} bytes exceeds maxMessageBytes: dropped.`);
      continue;
    }
    let group = groups.at(-1);
    if (
      !group ||
      group.bytes + bytes > maxPayloadBytes ||
      group.texts.length >= PROTOCOL.maxBatchEvents
    ) {
      group = { texts: [], bytes: 0, last: 0 };
      groups.push(group);
    }
    group.texts.push(text);
    group.bytes += bytes;
    group.last = seq;
  }
  return groups.map(({ texts, last }) => ({
    client,
    last,
    at: Date.now(),
    text: `{"type":"events","client":"${client}","events":[${texts.join(",")}]}`,
  }));
}
