// The results of one page view. Each keeps the rank it had when first read, however often the
// site renders it again or it is reordered.

/**
 * Returns the key that identifies `result` across renders.
 * @param {ExtractedResult["result"]} result
 */
export const getResultKey = ({ url, title }) => `${url} ${title}`;

export class ResultList {
  /** @type {Map<number, Protocol.Result>} Every result read so far, by rank. */
  results = new Map();
  /** @type {Map<number, ResultEntry>} The results now in the document, by rank. */
  entries = new Map();

  /** @param {Protocol.Result[]} [knownResults] */
  constructor(knownResults = []) {
    for (const result of knownResults) this.results.set(result.rank, result);
  }

  /**
   * Returns the existing rank of each of `extracted`, or undefined for a new result.
   * @param {ExtractedResult[]} extracted
   */
  findRanks(extracted) {
    const byLink = new Map([...this.entries.values()].map((entry) => [entry.link, entry.result]));
    const byKey = Map.groupBy(this.results.values(), getResultKey);
    // Sites and other extensions rewrite links in place, so the element takes priority over the
    // URL.
    const ranksByLink = extracted.map(({ link, result }) => {
      const known = byLink.get(link);
      return known?.title === result.title ? known?.rank : undefined;
    });
    const usedRanks = new Set(ranksByLink);
    return extracted.map(({ result }, index) => {
      const duplicates = byKey.get(getResultKey(result));
      const rank = ranksByLink[index] ?? duplicates?.find(({ rank }) => !usedRanks.has(rank))?.rank;
      usedRanks.add(rank);
      return rank;
    });
  }

  /**
   * Whether `extracted` is this list, extended or rendered again: at least half must match.
   * @param {ExtractedResult[]} extracted
   */
  isSameList(extracted) {
    const knownCount = this.findRanks(extracted).filter(Boolean).length;
    return knownCount * 2 >= Math.min(extracted.length, this.results.size);
  }

  /**
   * Replaces the entries. Returns the results that are new, or whose full URL is newly known.
   * @param {ExtractedResult[]} extracted
   */
  updateEntries(extracted) {
    const ranks = this.findRanks(extracted);
    let maxRank = Math.max(0, ...this.results.keys());
    /** @type {Protocol.Result[]} */
    const newResults = [];
    this.entries = new Map(
      extracted.map((item, index) => {
        const rank = ranks[index] ?? ++maxRank;
        let result = this.results.get(rank);
        if (!result || (result.host_only && !item.result.host_only)) {
          result = { ...item.result, rank };
          this.results.set(rank, result);
          newResults.push(result);
        }
        return [rank, { ...item, result }];
      }),
    );
    return newResults;
  }

  /** Returns the cards of `ranks` that are in the document. @param {number[]} ranks */
  getCards(ranks) {
    return ranks
      .flatMap((rank) => this.entries.get(rank)?.card ?? [])
      .filter((card) => card.isConnected);
  }

  /** Returns the innermost entry whose card contains the target of `event`. @param {Event} event */
  findEntry(event) {
    const path = event.composedPath();
    return [...this.entries.values()].findLast(({ card }) => path.includes(card));
  }
}
