// Decides which kinds of block are folded: those in the hint, or after Back those that were left so.

import { background, statusLoaded } from "../../background-client.js";
import { BlockCollapser } from "./block-collapser.js";

/** @import { NavigationController } from "../../navigation/controller.js" */

/**
 * @param {NavigationController<any>} controller
 * @param {() => Site} getSite
 * @param {boolean} isHistoryTraversal
 */
export function registerFolding(controller, getSite, isHistoryTraversal) {
  /** @type {BlockCollapser | null} */
  let collapser = null;
  /** @type {Block[]} */
  let foldedKinds = [];
  const getStateKey = () => `folded ${getSite().id} ${JSON.stringify(controller.route)}`;

  /** @param {Block[]} kinds */
  const saveKinds = (kinds) => {
    foldedKinds = kinds;
    background.sendMessage({ kind: "remember", key: getStateKey(), value: kinds });
  };
  /** @param {Block[]} kinds */
  const foldKinds = (kinds) => {
    if (!kinds.length && !collapser) return;
    collapser ??= new BlockCollapser(getSite, (unfolded) =>
      saveKinds(foldedKinds.filter((kind) => kind !== unfolded)),
    );
    collapser.foldBlocks(kinds);
    if (kinds.length) saveKinds(kinds);
  };

  controller.onHintLoad = (hint) => foldKinds(hint.folded_blocks ?? []);
  if (!isHistoryTraversal) return;
  statusLoaded.then(async () => {
    const { fold_ai_answers, fold_other_blocks } = background.status?.settings ?? {};
    if ([fold_ai_answers, fold_other_blocks].every((mode) => !mode || mode === "never")) return;
    foldKinds((await background.sendMessage({ kind: "recall", key: getStateKey() })) ?? []);
  });
}
