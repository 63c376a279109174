// A snapshot lets Back and Forward continue a page view whose document or list was discarded.

import { background } from "../background-client.js";
import { ResultList } from "./result-list.js";

/** @import { RankingState } from "../ranking/ranking-state.js" */
/**
 * @typedef {{id: string, results: Protocol.Result[], plan: RankingState, totals: ExposureTotals}}
 * ViewSnapshot
 */

/** @param {string} key @returns {Promise<ViewSnapshot | null>} */
export function loadSnapshot(key) {
  return background.sendMessage({ kind: "recall", key });
}

/** @param {PageView} view */
export function saveSnapshot(view) {
  if (view.status !== "results" || !view.isRecordable) return;
  const results = [...view.list.results.values()]
    .filter((result) => view.mayRecordResult(result))
    .map(({ snippet, ...result }) => result);
  /** @type {ViewSnapshot} */
  const value = { id: view.id, results, plan: view.rankingState, totals: view.exposure.totals };
  background.sendMessage({ kind: "remember", key: view.options.snapshotKey, value });
}

/**
 * Restores `snapshot` into `view` if `results` are the same list, and returns whether they are.
 * @param {PageView} view
 * @param {ViewSnapshot} snapshot
 * @param {ExtractedResult[]} results
 */
export function restoreSnapshot(view, snapshot, results) {
  const savedList = new ResultList(snapshot.results);
  if (!results.length || !savedList.isSameList(results)) return false;
  view.id = snapshot.id;
  view.status = "results";
  view.rankingState = snapshot.plan;
  view.list.results = savedList.results;
  view.exposure.totals = snapshot.totals;
  return true;
}
