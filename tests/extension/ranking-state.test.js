import assert from "node:assert/strict";
import { test } from "node:test";
import {
  appendRanks,
  createRankingState,
  findChangedRanks,
  getOriginalLayout,
  mergeAdvice,
  mergeLayouts,
} from "../../extension/content/ranking/ranking-state.js";

function createState(ranks) {
  const state = createRankingState();
  appendRanks(state, ranks);
  return state;
}

function* generatePermutations(items) {
  if (!items.length) yield [];
  for (const item of items) {
    for (const rest of generatePermutations(items.filter((other) => other !== item)))
      yield [item, ...rest];
  }
}

test("mergeLayouts permutes only the slots of the known ranks in the partial layout", () => {
  for (const order of generatePermutations([1, 2, 3, 4, 5])) {
    const merged = mergeLayouts({ order, hidden: [1, 2] }, { order: [4, 9, 2, 4, 5], hidden: [5] });
    assert.deepEqual(
      merged.order.filter((rank) => [2, 4, 5].includes(rank)),
      [4, 2, 5],
    );
    for (const rank of [1, 3]) assert.equal(merged.order.indexOf(rank), order.indexOf(rank));
    assert.deepEqual(merged.hidden.toSorted(), [1, 5]);
  }
});

test("getOriginalLayout sorts numerically and hides nothing", () => {
  assert.deepEqual(getOriginalLayout({ order: [10, 2, 1], hidden: [2] }), {
    order: [1, 2, 10],
    hidden: [],
  });
});

test("findChangedRanks reports moved and hidden ranks", () => {
  const original = { order: [1, 2, 3, 4], hidden: [] };
  assert.deepEqual(findChangedRanks({ order: [2, 1, 3, 4], hidden: [4] }, original), [2, 1, 4]);
});

test("appendRanks ignores known ranks", () => {
  const state = createState([2, 1]);
  appendRanks(state, [1, 3]);
  assert.deepEqual(state.drawn.order, [2, 1, 3]);
  assert.deepEqual(state.advised.order, [2, 1, 3]);
});

test("advice on appended results keeps earlier reasons and offers; full advice replaces them", () => {
  const state = createState([1, 2]);
  const [first, second] = [{ url: "https://a.example/" }, { url: "https://b.example/" }];
  const moves = [{ rank: 2, reason: "usual" }];
  mergeAdvice(state, { intent: "repeat", order: [2, 1], moves, opened: [2], offers: [first] });
  appendRanks(state, [3, 4]);
  mergeAdvice(state, { intent: "repeat", order: [4, 3], offers: [first, second] });
  assert.deepEqual(state.advised.order, [2, 1, 4, 3]);
  assert.deepEqual(state.drawn.order, [1, 2, 3, 4]);
  assert.deepEqual(
    [state.reasons, state.opened, state.offers],
    [{ 2: "usual" }, [2], [first, second]],
  );
  mergeAdvice(state, { intent: "lookup", order: [1, 2, 3, 4] });
  assert.deepEqual([state.reasons, state.opened, state.offers], [{}, [], []]);
});

test("a view stays blind until the user asks for advice", () => {
  const state = createState([1]);
  mergeAdvice(state, { intent: "lookup", order: [1], blind: true });
  mergeAdvice(state, { intent: "lookup", order: [1] });
  assert.equal(state.blind, true);
  mergeAdvice(state, { intent: "lookup", order: [1], asked: true });
  assert.equal(state.blind, false);
});
