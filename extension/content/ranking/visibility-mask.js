// A mask hides new results while advice is pending. It is an animation, so the browser ends it even
// if this script fails, and the DOM is not modified.

// At 60 frames per second, this delays the first paint of the results by 100 ms.
const MASK_DURATION_MS = 90;

export class VisibilityMask {
  /** @type {Map<Element, Animation>} */
  #animations = new Map();
  /** @type {number | null} When the results would have been painted without the mask. */
  #startTime = null;
  #isReleased = false;

  /** @param {() => void} [onExpiry] Called if the mask ends before it is released. */
  constructor(onExpiry) {
    // Cards stay hidden until a frame is painted, which on a busy page can be long after expiry.
    const checkExpiry = () => {
      this.#startClock();
      const animations = [...this.#animations.values()];
      if (animations.some(({ playState }) => playState === "finished")) {
        this.release();
        if (onExpiry) setTimeout(onExpiry);
      }
      if (!this.#isReleased) requestAnimationFrame(checkExpiry);
    };
    // The first frame lays the page out, which is slow and shows nothing until it is done.
    // Unlike requestAnimationFrame, a ResizeObserver also fires in a frame that is in progress.
    const layoutObserver = new ResizeObserver(() => {
      layoutObserver.disconnect();
      if (this.#isReleased) return;
      setTimeout(() => this.#startClock());
      requestAnimationFrame(checkExpiry);
    });
    layoutObserver.observe(document.documentElement);
  }

  #startClock() {
    if (this.#isReleased || this.#startTime !== null) return;
    this.#startTime = performance.now();
    for (const animation of this.#animations.values()) animation.startTime = this.#startTime;
  }

  /** All elements of a mask expire together, whenever they were added. @param {Element} element */
  hideElement(element) {
    if (this.#isReleased || this.isHiding(element)) return;
    const hiddenFrame = { visibility: "hidden", opacity: 0 };
    const animation = element.animate([hiddenFrame, hiddenFrame], {
      duration: MASK_DURATION_MS,
      fill: "backwards",
    });
    if (this.#startTime !== null) animation.startTime = this.#startTime;
    this.#animations.set(element, animation);
  }

  /** Whether `element` has not been painted yet. @param {Element} element */
  isHiding(element) {
    return [...this.#animations.keys()].some((hidden) => hidden.contains(element));
  }

  release() {
    this.#isReleased = true;
    for (const animation of this.#animations.values()) animation.cancel();
    this.#animations.clear();
  }
}
