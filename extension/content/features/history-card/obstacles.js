// Measures what the site draws in the first viewport, so that the card can avoid it.

/** @import { Box } from "./slot.js" */

const REPLACED_ELEMENTS = "img, svg, video, canvas, iframe, input, textarea, select, button";
/** An element wider than this fraction of the viewport is a band: only its edges are obstacles. */
const BAND_FRACTION = 0.8;

/** Returns `rect` in document coordinates. @param {DOMRect} rect @returns {Box} */
export const toDocumentBox = ({ left, top, right, bottom }) => ({
  left: left + scrollX,
  top: top + scrollY,
  right: right + scrollX,
  bottom: bottom + scrollY,
});

/** @param {Box} a @param {Box} b @returns {Box} */
const intersectBoxes = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {CSSStyleDeclaration} style @param {string} inheritedBackground */
const hasOwnBackground = ({ backgroundColor }, inheritedBackground) =>
  backgroundColor !== inheritedBackground && !/^rgba\(.*, 0\)$/.test(backgroundColor);

/**
 * Returns the boxes of the text, images, controls, borders and backgrounds within `viewport`.
 * @param {Box} viewport
 * @param {Set<Element>} skipped Elements that the caller has measured.
 */
export function measureObstacles(viewport, skipped) {
  /** @type {Box[]} */
  const obstacles = [];
  const range = document.createRange();
  /** @param {Box} box @param {Box} clip */
  const addObstacle = (box, clip) => {
    const visible = intersectBoxes(box, clip);
    if (visible.right - visible.left > 1 && visible.bottom > visible.top) obstacles.push(visible);
  };
  /** @param {Element} element @param {Box} clip @param {string} background */
  const visitElement = (element, clip, background) => {
    const box = toDocumentBox(element.getBoundingClientRect());
    if (box.top > viewport.bottom && box.bottom > box.top) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0" || skipped.has(element)) return;
    const isVisible = style.visibility === "visible";
    if (element.matches(REPLACED_ELEMENTS)) return isVisible ? addObstacle(box, clip) : undefined;
    const isFilled = hasOwnBackground(style, background);
    const hasBorder = (/** @type {"Top" | "Bottom"} */ side) =>
      style[`border${side}Width`] !== "0px" && !/^rgba\(.*, 0\)$/.test(style[`border${side}Color`]);
    if (isVisible && element !== document.body) {
      const isBand = box.right - box.left > BAND_FRACTION * viewport.right;
      if (isFilled && !isBand) addObstacle(box, clip);
      if (isFilled || hasBorder("Top")) addObstacle({ ...box, bottom: box.top + 1 }, clip);
      if (isFilled || hasBorder("Bottom")) addObstacle({ ...box, top: box.bottom - 1 }, clip);
    }
    const isClipping =
      style.overflow !== "visible" && style.display !== "contents" && element !== document.body;
    const childClip = isClipping ? intersectBoxes(box, clip) : clip;
    if (childClip.bottom <= childClip.top) return;
    for (const child of element.childNodes) {
      if (child instanceof Element) {
        visitElement(child, childClip, isFilled ? style.backgroundColor : background);
      } else if (isVisible && child instanceof Text && child.data.trim()) {
        range.selectNode(child);
        addObstacle(toDocumentBox(range.getBoundingClientRect()), childClip);
      }
    }
  };
  if (document.body) visitElement(document.body, viewport, "rgb(255, 255, 255)");
  return obstacles;
}
