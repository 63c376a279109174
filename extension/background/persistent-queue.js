// The on-disk part of the outbox: a FIFO queue of numbered entries in `storage.local`.

import { createPersistedValue } from "./persisted-state.js";

/** @typedef {import("./batches.js").Batch[]} Entry */

// In characters of JSON. About 5,000 searches.
const MAX_SIZE_CHARACTERS = 50_000_000;

const metadata = createPersistedValue("local", "backlog", {
  first: 0,
  next: 0,
  size: 0,
  full: false,
});

/** @param {number} from @param {number} count */
const getEntryKeys = (from, count) =>
  Array.from({ length: count }, (_, index) => `backlog.${from + index}`);

/** @param {Entry} batches */
const getEntrySize = (batches) => batches.reduce((sum, batch) => sum + batch.text.length, 0);

export const getLength = () => metadata.value.next - metadata.value.first;
export const isFull = () => metadata.value.full;

/**
 * Appends `entry`. At `MAX_SIZE_CHARACTERS` new entries are dropped rather than old ones, since
 * later events depend on earlier ones.
 * @param {Entry} entry
 */
export async function pushEntry(entry) {
  const { next, size, full } = metadata.value;
  if (full) return;
  const updatedMetadata = { ...metadata.value, next: next + 1, size: size + getEntrySize(entry) };
  if (updatedMetadata.size > MAX_SIZE_CHARACTERS) {
    metadata.value.full = getLength() > 0;
    await metadata.save();
    return;
  }
  // A single write keeps the metadata consistent with the entries after a crash.
  await chrome.storage.local.set({ [`backlog.${next}`]: entry, backlog: updatedMetadata });
  metadata.value = updatedMetadata;
}

/** @param {number} offset @param {number} count */
export async function readEntries(offset, count) {
  const keys = getEntryKeys(metadata.value.first + offset, Math.min(count, getLength() - offset));
  const items = await chrome.storage.local.get(keys);
  return keys.map((key) => /** @type {Entry | undefined} */ (items[key]) ?? []);
}

/** @param {Entry[]} entries The entries at the head of the queue. */
export async function removeEntries(entries) {
  const { first, next, size } = metadata.value;
  const remainingSize = first + entries.length < next ? size - getEntrySize(entries.flat()) : 0;
  metadata.value = { first: first + entries.length, next, size: remainingSize, full: false };
  // Entries are removed before the metadata is saved: after a crash, a missing one reads as empty.
  await chrome.storage.local.remove(getEntryKeys(first, entries.length));
  await metadata.save();
}
