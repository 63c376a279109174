// Renders a layout in the site's own list: the order, hidden results, and a marker on opened ones.
// It adds no text, so the site can observe only the layout.

import { readPageTheme } from "../frames/theme.js";
import { buildOrderStyles, moveCards } from "./card-order.js";
import { getOriginalLayout } from "./ranking-state.js";
import { StyleOverrides } from "./style-overrides.js";

/** @import { ResultList } from "../view/result-list.js" */
/** @import { Layout } from "./ranking-state.js" */

export class ListRenderer {
  #styleOverrides = new StyleOverrides();
  #list;
  #options;

  /** @param {ResultList} list @param {Pick<ViewOptions, "reorder">} options */
  constructor(list, options) {
    this.#list = list;
    this.#options = options;
  }

  get #reorder() {
    return this.#options.reorder;
  }

  /** @param {Layout} layout @param {number[]} markedRanks @param {boolean} isRevealed */
  renderLayout({ order, hidden }, markedRanks, isRevealed) {
    const cards = this.#list.getCards(order);
    this.#styleOverrides.setStyles(new Map());
    if (this.#reorder === "move") moveCards(cards);
    const styles = this.#reorder === "css" ? buildOrderStyles(cards) : new Map();
    /** @type {(elements: HTMLElement[], style: Record<string, string>) => void} */
    const addStyle = (elements, style) => {
      for (const element of elements) styles.set(element, { ...styles.get(element), ...style });
    };
    addStyle(
      this.#findHiddenElements(hidden),
      isRevealed ? { opacity: "0.5" } : { display: "none" },
    );
    if (markedRanks.length) {
      const { background, accent, rtl } = readPageTheme();
      const side = rtl ? "" : "-";
      addStyle(this.#list.getCards(markedRanks), {
        "box-shadow": `${side}8px 0 ${background}, ${side}11px 0 ${accent}`,
      });
    }
    this.#styleOverrides.setStyles(styles);
  }

  /**
   * Returns the cell of each of `ranks`, or its shelf if that has no other cards.
   * @param {number[]} ranks
   */
  #findHiddenElements(ranks) {
    if (!ranks.length) return [];
    const hiddenRanks = new Set(ranks);
    const entries = [...this.#list.entries.values()];
    const { hidden = [], visible = [] } = Object.groupBy(entries, ({ result }) =>
      hiddenRanks.has(result.rank) ? "hidden" : "visible",
    );
    const visibleShelves = new Set(visible.map(({ shelf }) => shelf));
    return hidden.map(({ card, cell = card, shelf }) =>
      shelf && !visibleShelves.has(shelf) ? shelf : cell,
    );
  }

  /**
   * Restores the site's order before the site reuses or replaces the list.
   * @param {Layout} layout
   */
  restoreOriginal(layout) {
    this.#styleOverrides.setStyles(new Map());
    const cards = this.#list.getCards(getOriginalLayout(layout).order);
    if (this.#reorder === "move" && cards.length === layout.order.length) moveCards(cards);
  }
}
