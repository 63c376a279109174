// The ranking hint of one route, shared by the navigation controller and the route's page views.

import { background } from "../background-client.js";
import { mayChangeList, WAIT_FOR_ADVICE } from "./ranking-hint.js";

export class HintRequest {
  /** @type {Protocol.RankingHint | null} Null until the background responds. */
  value = null;

  /**
   * @param {ExpectedPage | null} page Null if no hint can be requested.
   * @param {() => void} onLoad Called when the background responds.
   */
  constructor(page, onLoad) {
    if (!page) {
      this.invalidate();
      return;
    }
    background.sendMessage({ kind: "hint", page }).then((hint) => {
      this.value ??= hint ?? WAIT_FOR_ADVICE;
      onLoad();
    });
  }

  /** Whether the daemon expects to change nothing, whatever the list. */
  get isEmpty() {
    return this.value !== null && !mayChangeList(this.value);
  }

  /** Makes every later result of the route wait for advice. */
  invalidate() {
    this.value = WAIT_FOR_ADVICE;
  }
}
