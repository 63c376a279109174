// A button beside each result opens its menu. It appears on hover, and stays as an arrow beside a
// moved result. The buttons contain no personal text.

import { getOverlayRoot } from "../../frames/extension-frame.js";
import { readPageTheme } from "../../frames/theme.js";

/** @import { ResultList } from "../../view/result-list.js" */

export const MENU_BUTTON_SIZE = 24;

export class MenuButtons {
  /** @type {Map<number, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Row[]} */
  #rows = [];
  /** @type {number | undefined} */
  #hoveredRank;
  #list;
  #openMenu;

  /**
   * @param {ResultList} list
   * @param {(rank: number) => void} openMenu
   * @param {AbortSignal} signal
   */
  constructor(list, openMenu, signal) {
    this.#list = list;
    this.#openMenu = openMenu;
    addEventListener(
      "pointerover",
      (event) => {
        const rank = list.findEntry(event)?.result.rank;
        if (!rank || rank === this.#hoveredRank) return;
        this.#hoveredRank = rank;
        this.renderButtons(this.#rows);
      },
      { signal, passive: true, capture: true },
    );
  }

  /**
   * Returns the viewport position of the button for `entry`, and whether it covers no controls.
   * @param {ResultEntry} entry
   */
  static getPosition({ card, cell }) {
    const { top, left, right } = (cell ?? card).getBoundingClientRect();
    const isRtl = getComputedStyle(card).direction === "rtl";
    // Beside a video is the next video, so its button is on its own thumbnail.
    if (cell)
      return { x: isRtl ? right - MENU_BUTTON_SIZE - 6 : left + 6, y: top + 6, isClear: true };
    const preferredX = isRtl ? left - MENU_BUTTON_SIZE - 6 : right + 6;
    const maxX = document.documentElement.clientWidth - MENU_BUTTON_SIZE - 2;
    const x = Math.max(2, Math.min(preferredX, maxX));
    return { x, y: top, isClear: x === preferredX };
  }

  /** @param {Row[]} rows */
  renderButtons(rows) {
    this.#rows = rows;
    const visibleButtons = rows.flatMap(({ rank, shift, reason, folded }) => {
      const entry = this.#list.entries.get(rank);
      const arrow = folded ? "⊘" : reason && shift ? (shift > 0 ? "↑" : "↓") : null;
      if (!arrow && rank !== this.#hoveredRank) return [];
      // A collapsed shelf has cards without a box.
      if (!entry || !(entry.cell ?? entry.card).getClientRects().length) return [];
      const position = MenuButtons.getPosition(entry);
      // On a narrow page, a persistent button would cover the result's own controls.
      return position.isClear || rank === this.#hoveredRank ? [{ rank, arrow, ...position }] : [];
    });
    for (const [rank, button] of this.#buttons) {
      if (visibleButtons.some((visible) => visible.rank === rank)) continue;
      button.remove();
      this.#buttons.delete(rank);
    }
    if (!visibleButtons.length) return;
    const { background, accent } = readPageTheme();
    for (const { rank, arrow, x, y } of visibleButtons) {
      const button = this.#buttons.get(rank) ?? this.#createButton(rank);
      button.textContent = arrow ?? "⋯";
      button.style.cssText = `all: initial; position: absolute; z-index: 2; cursor: pointer;
        left: ${x + scrollX}px; top: ${y + scrollY}px;
        width: ${MENU_BUTTON_SIZE}px; border-radius: 50%;
        font: bold 14px/${MENU_BUTTON_SIZE}px system-ui, sans-serif; text-align: center;
        color: ${accent}; background: ${background}; box-shadow: 0 0 0 1px #8885`;
    }
  }

  /** @param {number} rank */
  #createButton(rank) {
    const button = document.createElement("button");
    button.title = button.ariaLabel = "Berrypick: about this result";
    // No tab stop: keyboard users have the shortcut and the control's list.
    button.tabIndex = -1;
    button.addEventListener("click", () => this.#openMenu(rank));
    this.#buttons.set(rank, button);
    getOverlayRoot().append(button);
    return button;
  }
}
