// Chooses the card's form and position in the first viewport. It never overlaps a result.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{width: number, height: number, rtl: boolean, results: Box[], obstacles: Box[]}} Layout
 * @typedef {{form: CardSlot["form"], widths: number[], minHeight: number, height: number,
 *   margin: number}} Shape
 */

export const CARD_WIDTH = 368;
/** The height at the bottom of the viewport that the control uses. */
const CONTROL_HEIGHT = 48;
/** The room between the results and the card, for the results' menu buttons. */
const GUTTER = 24;
const INSET = 6;

/** @type {Shape} */
const CARD = {
  form: "card",
  widths: [CARD_WIDTH, 320, 272],
  minHeight: 170,
  height: 480,
  margin: 16,
};
/** @type {Shape} */
const STRIP = { form: "strip", widths: [440, 368, 300, 240], minHeight: 32, height: 32, margin: 4 };
/** @type {Shape} */
const BADGE = { form: "badge", widths: [116], minHeight: 28, height: 28, margin: 2 };

/** @param {Box} a @param {Box} b */
export const isOverlapping = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/**
 * Returns the [top, bottom] intervals of `column` that are `margin` away from all `boxes`.
 * @param {Box} column @param {Box[]} boxes Sorted by `top`. @param {number} margin
 */
function findGaps(column, boxes, margin) {
  const gaps = [];
  let top = column.top + margin;
  for (const box of boxes) {
    if (box.right + margin <= column.left || box.left - margin >= column.right) continue;
    gaps.push([top, Math.min(box.top, column.bottom) - margin]);
    top = Math.max(top, box.bottom + margin);
  }
  return [...gaps, [top, column.bottom - margin]];
}

/**
 * Returns the largest free slot for `shape` in `area`, near `anchor`, or null.
 * @param {Shape} shape @param {Box[]} boxes @param {Box} area @param {{x: number, y: number}} anchor
 */
function findFreeSlot({ form, widths, minHeight, height, margin }, boxes, area, anchor) {
  const sortedBoxes = boxes.toSorted((a, b) => a.top - b.top);
  const edges = new Set([area.left, anchor.x, ...boxes.map(({ right }) => Math.ceil(right))]);
  /** @type {CardSlot | null} */
  let best = null;
  let bestCost = Infinity;
  for (const width of widths) {
    for (const left of [...[...edges].map((edge) => edge + margin), area.right - margin - width]) {
      if (left < area.left + margin || left + width > area.right - margin) continue;
      const column = { ...area, left, right: left + width };
      for (const [start, end] of findGaps(column, sortedBoxes, margin)) {
        if (end - start < minHeight) continue;
        const slotHeight = Math.min(height, end - start);
        const top = Math.max(start, Math.min(anchor.y, end - slotHeight));
        const shrinkage = widths[0] - width + height - slotHeight;
        const cost = shrinkage + (Math.abs(left - anchor.x) + Math.abs(top - anchor.y)) / 3;
        if (cost >= bestCost) continue;
        bestCost = cost;
        best = { form, left, top: Math.ceil(top), width, height: Math.floor(slotHeight) };
      }
    }
  }
  return best;
}

/**
 * Returns the first that fits of: the card in free space beside the results; a strip, then a badge,
 * in any free space; a badge over something that is not a result. Returns null if none does.
 * @param {Layout} layout
 * @returns {CardSlot | null}
 */
export function chooseSlot({ width, height, rtl, results, obstacles }) {
  /** @param {Box} box */
  const mirrorBox = (box) =>
    rtl ? { ...box, left: width - box.right, right: width - box.left } : box;
  const resultBoxes = results.map(mirrorBox);
  const boxes = [...resultBoxes, ...obstacles.map(mirrorBox)];
  const area = { left: INSET, top: 0, right: width - INSET, bottom: height - CONTROL_HEIGHT };
  const visibleResults = resultBoxes.filter(({ top }, index) => top < height || index === 0);
  const anchor = {
    x: results.length ? Math.max(...visibleResults.map(({ right }) => right)) + GUTTER : width / 2,
    y: Math.min(height / 4, ...resultBoxes.map(({ top }) => top)),
  };
  const slot =
    findFreeSlot(CARD, boxes, { ...area, left: Math.max(area.left, anchor.x) }, anchor) ??
    findFreeSlot(STRIP, boxes, area, anchor) ??
    findFreeSlot(BADGE, boxes, area, anchor) ??
    findFreeSlot(BADGE, resultBoxes, area, { x: width, y: anchor.y });
  return slot && rtl ? { ...slot, left: width - slot.left - slot.width } : slot;
}
