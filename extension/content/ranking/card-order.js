// Two ways to render cards in a given order. In both, cards only swap slots with each other, so ads
// and other blocks do not move.

/** @import { StyleMap } from "./style-overrides.js" */

/** Returns `cards` sorted by document position. @param {HTMLElement[]} cards */
function sortInDocumentOrder(cards) {
  return cards.toSorted((a, b) =>
    a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
  );
}

/**
 * Moves the nodes, so focus order follows. For lists that no framework owns.
 * @param {HTMLElement[]} cards
 */
export function moveCards(cards) {
  const moves = sortInDocumentOrder(cards).flatMap((slot, index) => {
    if (slot === cards[index]) return [];
    const marker = document.createComment("");
    slot.before(marker);
    return [{ card: cards[index], marker }];
  });
  for (const { card, marker } of moves) {
    const parent = /** @type {HTMLElement} */ (marker.parentElement);
    // Unlike insertBefore, moveBefore keeps focus and playing media.
    (parent.moveBefore ?? parent.insertBefore).call(parent, card, marker);
    marker.remove();
  }
}

/**
 * Returns the styles that display `cards` in order, for lists whose nodes must not move.
 * @param {HTMLElement[]} cards
 * @returns {StyleMap}
 */
export function buildOrderStyles(cards) {
  /** @type {StyleMap} */
  const styles = new Map();
  const slots = sortInDocumentOrder(cards);
  const moved = slots.filter((slot, index) => slot !== cards[index]);
  let list = moved[0]?.parentElement;
  while (list && !moved.every((card) => list?.contains(card))) list = list.parentElement;
  if (!list) return styles;

  const { display, flexDirection } = getComputedStyle(list);
  const isGrid = display.endsWith("grid");
  const isFlex = display.endsWith("flex");
  styles.set(list, {
    ...(isGrid || isFlex ? {} : { display: "flex", "flex-direction": "column" }),
    "reading-flow": isGrid ? "grid-order" : "flex-visual",
  });
  const isColumn = !isGrid && (!isFlex || flexDirection === "column");

  // `order` applies to siblings only, so wrappers around the cards get `display: contents`.
  /** @type {(parent: Element) => HTMLElement[]} */
  const flattenBoxes = (parent) =>
    [.../** @type {Iterable<HTMLElement>} */ (parent.children)].flatMap((child) => {
      if (!moved.some((card) => card !== child && child.contains(card))) return [child];
      styles.set(child, { display: "contents" });
      return flattenBoxes(child);
    });
  const boxes = flattenBoxes(list);
  boxes.forEach((box, index) => {
    // Negative, so that whatever the site appends later comes last.
    const order = String(index - boxes.length);
    styles.set(
      cards[slots.indexOf(box)] ?? box,
      isColumn ? { order, "flex-shrink": "0" } : { order },
    );
  });
  return styles;
}
