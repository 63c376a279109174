/** Returns an id for a page view, a visit or a frame. Ids sort by creation time. */
export const createId = () => {
  const time = Math.floor(Date.now() / 1000).toString(36);
  const digits = crypto.getRandomValues(new Uint32Array(10));
  return time.padStart(7, "0") + Array.from(digits, (digit) => (digit % 36).toString(36)).join("");
};
