// A new `shade` restyles every result, and a new `generation` replaces their elements.
export const initial = { titles: ["Alpha", "Beta", "Pinned"], shade: "black", generation: 0 };

export const getResultUrl = (title) => `https://${title.toLowerCase()}.example/`;

/** Lets the test change the state, once the app has hydrated. */
export function exposeStateSetter(change) {
  Object.assign(self, { change, hydrated: true });
}
