// Positions the control in the bottom corner, above any fixed element of the site.

import { getOverlayRoot } from "../../frames/extension-frame.js";
import { readPageTheme } from "../../frames/theme.js";

const MARGIN = 16;

/** @param {HTMLElement} element */
export function positionControl(element) {
  const { rtl } = readPageTheme();
  const { clientWidth } = document.documentElement;
  const width = element.offsetWidth;
  const left = rtl ? MARGIN : clientWidth - MARGIN - width;
  /** @param {number} bottom */
  const findObstacleTop = (bottom) => {
    for (let x = left + 4; x < left + width; x += 24) {
      for (const y of [innerHeight - bottom - 4, innerHeight - bottom - 28]) {
        let node = document.elementsFromPoint(x, y).find((hit) => hit !== getOverlayRoot().host);
        while (node && getComputedStyle(node).position !== "fixed")
          node = node.parentElement ?? undefined;
        const top = node?.getBoundingClientRect().top ?? 0;
        if (top > innerHeight / 2 && top < y) return top;
      }
    }
    return null;
  };
  let bottom = MARGIN;
  for (let top = findObstacleTop(bottom); top; top = findObstacleTop(bottom))
    bottom = innerHeight - top + MARGIN / 2;
  Object.assign(element.style, {
    [rtl ? "left" : "right"]: `${MARGIN}px`,
    bottom: `${bottom}px`,
    maxHeight: `calc(100vh - ${bottom + MARGIN}px)`,
  });
}
