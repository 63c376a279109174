// Reversible inline styles on the site's elements. They add no node, so hydration is unaffected,
// and they are reapplied before the next frame if a framework overwrites them.

/** @typedef {Map<HTMLElement, Record<string, string>>} StyleMap */

export class StyleOverrides {
  /** @type {StyleMap} */
  #styles = new Map();
  /** @type {(() => void)[]} */
  #undoCallbacks = [];
  #observer = new MutationObserver(() => this.setStyles(this.#styles));

  /** Replaces all previous overrides with `styles`. @param {StyleMap} styles */
  setStyles(styles) {
    this.#observer.disconnect();
    for (const undo of this.#undoCallbacks.splice(0)) undo();
    this.#styles = styles;
    for (const [element, properties] of styles) {
      const { style } = element;
      for (const [name, value] of Object.entries(properties)) {
        const [originalValue, priority] = [
          style.getPropertyValue(name),
          style.getPropertyPriority(name),
        ];
        style.setProperty(name, value, "important");
        const appliedValue = style.getPropertyValue(name);
        this.#undoCallbacks.push(() => {
          if (style.getPropertyValue(name) === appliedValue)
            style.setProperty(name, originalValue, priority);
        });
      }
      this.#observer.observe(element, { attributeFilter: ["style"] });
    }
  }
}
