// The advice received for a page view, and how much of it is rendered. Plain data, so that it can
// be saved in a snapshot.

/**
 * Ranks in display order, and those hidden.
 * @typedef {{order: number[], hidden: number[]}} Layout
 */

/**
 * @typedef {object} RankingState
 * @property {Protocol.Advice["intent"] | null} intent Null until there is advice.
 * @property {Protocol.Advice["intent"]} siteIntent Inferred from the history of this site alone.
 * @property {boolean} corrected The user set the intent.
 * @property {boolean} blind A study requires that no controls or markers are shown.
 * @property {boolean} undone The user chose the original order.
 * @property {boolean} revealed The user chose to see the hidden results.
 * @property {number} revision The number of user actions that were advised on.
 * @property {Layout} advised
 * @property {Layout} drawn The layout in the document.
 * @property {Record<number, string>} reasons By rank.
 * @property {number[]} opened The ranks of previously opened results.
 * @property {Protocol.Offer[]} offers
 */

/** @returns {RankingState} */
export function createRankingState() {
  return {
    intent: null,
    siteIntent: "unsure",
    corrected: false,
    blind: false,
    undone: false,
    revealed: false,
    revision: 0,
    advised: { order: [], hidden: [] },
    drawn: { order: [], hidden: [] },
    reasons: {},
    opened: [],
    offers: [],
  };
}

/**
 * Appends the unknown `ranks` to both layouts.
 * @param {RankingState} state
 * @param {number[]} ranks
 */
export function appendRanks({ advised, drawn }, ranks) {
  const newRanks = ranks.filter((rank) => !drawn.order.includes(rank));
  advised.order = [...advised.order, ...newRanks];
  drawn.order = [...drawn.order, ...newRanks];
}

/**
 * Returns `layout` with the ranks of `partial` in that order, within the slots they already occupy.
 * @param {Layout} layout
 * @param {Layout} partial
 * @returns {Layout}
 */
export function mergeLayouts(layout, partial) {
  const knownRanks = new Set(layout.order);
  const ranks = new Set(partial.order.filter((rank) => knownRanks.has(rank)));
  const queue = [...ranks];
  return {
    order: layout.order.map((rank) => (ranks.has(rank) && queue.shift()) || rank),
    hidden: layout.order.filter((rank) =>
      (ranks.has(rank) ? partial : layout).hidden.includes(rank),
    ),
  };
}

/** @param {Layout} layout @returns {Layout} */
export function getOriginalLayout({ order }) {
  return { order: order.toSorted((a, b) => a - b), hidden: [] };
}

/** Returns the ranks whose index or visibility differs. @param {Layout} a @param {Layout} b */
export function findChangedRanks(a, b) {
  return a.order.filter(
    (rank, index) => rank !== b.order[index] || a.hidden.includes(rank) !== b.hidden.includes(rank),
  );
}

/**
 * Updates `state` with `advice`, which replaces earlier advice on the ranks that it covers.
 * @param {RankingState} state
 * @param {Protocol.Advice} advice
 */
export function mergeAdvice(state, advice) {
  const { order, hidden = [], opened = [], moves = [], offers = [] } = advice;
  const coversAllRanks = state.advised.order.every((rank) => order.includes(rank));
  state.intent = advice.intent;
  state.siteIntent = advice.intent;
  state.blind = advice.blind || (state.blind && !advice.asked);
  state.advised = mergeLayouts(state.advised, { order, hidden });
  state.opened = [...state.opened.filter((rank) => !order.includes(rank)), ...opened];
  for (const rank of order) delete state.reasons[rank];
  for (const { rank, reason } of moves) state.reasons[rank] = reason;
  Object.assign(state.reasons, advice.hidden_reasons);
  if (advice.asked) state.revision += 1;
  // Advice on appended results does not cover the earlier ones, so their offers are kept.
  const newOffers = offers.filter(({ url }) => !state.offers.some((known) => known.url === url));
  state.offers = coversAllRanks ? offers : [...state.offers, ...newOffers];
}
