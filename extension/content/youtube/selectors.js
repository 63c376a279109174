/**
 * Returns the selector list for `key` in shared/youtube.json.
 * @param {Exclude<keyof typeof YOUTUBE, "surfaces">} key
 */
export const getSelector = (key) => YOUTUBE[key].join();
