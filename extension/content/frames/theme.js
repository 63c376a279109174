// Derives the page's theme from computed styles, since few sites declare it.

/** @returns {Theme} */
export function readPageTheme() {
  const styles = [document.body ?? document.documentElement, document.documentElement].map(
    (element) => getComputedStyle(element),
  );
  const [{ color, fontFamily, direction }] = styles;
  const opaqueBackground = styles
    .map((style) => style.backgroundColor)
    .find((value) => value.startsWith("rgb("));
  /** @param {string} cssColor */
  const isDark = (cssColor) => {
    const [red = 0, green = 0, blue = 0] = cssColor.match(/[\d.]+/g)?.map(Number) ?? [];
    return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
  };
  // Without an opaque background, light text indicates a dark page.
  const dark = opaqueBackground ? isDark(opaqueBackground) : !isDark(color);
  return {
    dark,
    background: opaqueBackground ?? (dark ? "#1f1f1f" : "#fff"),
    accent: dark ? "#f08ab6" : "#a52a60",
    // Extension frames cannot load the site's web fonts, so they need a generic fallback.
    font: /sans|arial/i.test(fontFamily) ? fontFamily : "system-ui, sans-serif",
    rtl: direction === "rtl",
  };
}
