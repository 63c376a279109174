// State that survives the service worker, which the browser may stop at any time.

/** @type {Promise<unknown>[]} */
const pendingLoads = [];

/**
 * Creates a value mirrored under `key` in a storage `area`: "session" is in memory until the
 * browser exits, and "local" is on disk.
 * @template T
 * @param {"session" | "local"} area
 * @param {string} key
 * @param {T} initialValue
 */
export function createPersistedValue(area, key, initialValue) {
  const persisted = {
    value: initialValue,
    save: () => chrome.storage[area].set({ [key]: persisted.value }).catch(console.error),
  };
  pendingLoads.push(
    chrome.storage[area].get(key).then((items) => {
      if (key in items) persisted.value = /** @type {T} */ (items[key]);
    }),
  );
  return persisted;
}

/** Resolves once every persisted value has been loaded. */
export const waitForPersistedValues = () => Promise.allSettled(pendingLoads);

/** Creates a queue that runs jobs one at a time, in order, after the persisted values load. */
export function createSerialQueue() {
  /** @type {Promise<unknown> | undefined} */
  let tail;
  /** @type {<T>(job: () => T | Promise<T>) => Promise<T>} */
  return (job) => {
    const result = (tail ?? waitForPersistedValues()).then(job);
    tail = result.catch(console.error);
    return result;
  };
}
