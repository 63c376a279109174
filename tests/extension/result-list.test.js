import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { ResultList } from "../../extension/content/view/result-list.js";

const createResult = (title, fields = {}) => ({
  card: { isConnected: true },
  link: {},
  result: { url: `https://${title}.example/`, title, ...fields },
});
const createResults = (titles) => [...titles].map((title) => createResult(title));
const getRanks = (results) => results.map(({ rank }) => rank);

test("results keep their ranks when rendered again in another order", () => {
  const list = new ResultList();
  assert.deepEqual(getRanks(list.updateEntries(createResults("abc"))), [1, 2, 3]);
  assert.deepEqual(getRanks(list.updateEntries(createResults("cdab"))), [4]);
  assert.deepEqual([...list.entries.keys()], [3, 4, 1, 2]);
});

test("duplicate results get distinct ranks", () => {
  const list = new ResultList();
  list.updateEntries(createResults("aa"));
  assert.deepEqual(list.findRanks(createResults("aaa")), [1, 2, undefined]);
});

test("a link rewritten in place is reported again only if it reveals the full URL", () => {
  const list = new ResultList();
  const { link, ...rest } = createResult("a", { host_only: true });
  const rewriteLink = (url) => list.updateEntries([{ ...createResult("a", { url }), link }]);
  list.updateEntries([{ link, ...rest }]);
  assert.deepEqual(rewriteLink("https://a.example/p"), [
    { url: "https://a.example/p", title: "a", rank: 1 },
  ]);
  assert.deepEqual(rewriteLink("https://redirect.example/"), []);
});

test("isSameList requires half of the shorter list to match", () => {
  const list = new ResultList();
  list.updateEntries(createResults("abcd"));
  assert.equal(list.isSameList(createResults("abwxyz")), true);
  assert.equal(list.isSameList(createResults("axyz")), false);
});

test("getCards skips detached cards and unknown ranks", () => {
  const list = new ResultList();
  const results = createResults("ab");
  list.updateEntries(results);
  results[0].card.isConnected = false;
  assert.deepEqual(list.getCards([1, 2, 3]), [{ isConnected: true }]);
});
