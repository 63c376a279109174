import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluateHint, mayChangeList } from "../../extension/content/ranking/ranking-hint.js";

const urls = ["https://a.example/", "https://www.b.example/x", "https://docs.c.example/"];
const evaluate = (hint) =>
  evaluateHint(
    hint,
    urls.map((url, index) => ({ rank: index + 1, url })),
  );

test("a hint with default values changes nothing", () => {
  const hint = { first_url: null, site_levels: {}, advice_hosts: [], demotes_copies: true };
  assert.equal(mayChangeList(hint), false);
  assert.deepEqual(evaluate(hint), {
    layout: { order: [1, 2, 3], hidden: [] },
    needsAdvice: false,
  });
});

test("pinned hosts precede the first URL, and hidden hosts are hidden", () => {
  const site_levels = { "c.example": "pin", "a.example": "hide" };
  assert.deepEqual(evaluate({ first_url: urls[1], site_levels }), {
    layout: { order: [3, 2, 1], hidden: [1] },
    needsAdvice: false,
  });
});

test("the nearest domain's level applies", () => {
  const site_levels = { "c.example": "hide", "docs.c.example": "normal" };
  assert.deepEqual(evaluate({ site_levels }).layout.hidden, []);
});

test("advice is awaited only for a listed host that the hint cannot place", () => {
  for (const [host, expected] of [
    ["b.example", true],
    ["unlisted.example", false],
  ]) {
    for (const hint of [
      { site_levels: { [host]: "raise" } },
      { advice_hosts: [host] },
      { first_url: `http://${host}/other` },
    ]) {
      assert.equal(evaluate(hint).needsAdvice, expected, JSON.stringify(hint));
    }
  }
});
