import assert from "node:assert/strict";
import { test } from "node:test";
import { formatAge, formatDuration } from "../../extension/common/history-format.js";
import { formatDescription } from "../../extension/common/omnibox-format.js";
import { chooseSlot, isOverlapping } from "../../extension/content/features/history-card/slot.js";

const createBox = (left, top, width, height) => ({
  left,
  top,
  right: left + width,
  bottom: top + height,
});
const LAYOUT = {
  width: 1400,
  height: 800,
  rtl: false,
  results: [createBox(160, 180, 650, 900)],
  obstacles: [createBox(0, 20, 1400, 100)],
};

test("the card is beside the first result, on the side where lines end", () => {
  const slot = chooseSlot(LAYOUT);
  assert.deepEqual([slot.form, slot.left, slot.top], ["card", 850, 180]);
  const mirrored = chooseSlot({ ...LAYOUT, rtl: true, results: [createBox(590, 180, 650, 900)] });
  assert.equal(mirrored.left + mirrored.width, 1400 - 850);
});

test("a sidebar or a narrow viewport leaves a strip", () => {
  const obstacles = [...LAYOUT.obstacles, createBox(860, 180, 400, 900)];
  assert.equal(chooseSlot({ ...LAYOUT, obstacles }).form, "strip");
  assert.equal(chooseSlot({ ...LAYOUT, width: 840 }).form, "strip");
});

test("a slot is within the viewport and overlaps no result", () => {
  let seed = 13;
  const getRandom = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const createBoxes = (count) =>
    Array.from({ length: count }, () =>
      createBox(getRandom(900), 60 + getRandom(900), 1 + getRandom(600), 1 + getRandom(200)),
    );
  for (let index = 0; index < 300; index++) {
    const [width, height] = [320 + getRandom(1600), 400 + getRandom(700)];
    const [results, obstacles] = [createBoxes(getRandom(8)), createBoxes(getRandom(30))];
    const slot = chooseSlot({ width, height, rtl: index % 2 === 1, results, obstacles });
    const box = createBox(slot.left, slot.top, slot.width, slot.height);
    assert.ok(box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height);
    const avoided = slot.form === "badge" ? results : [...results, ...obstacles];
    assert.ok(!avoided.some((other) => isOverlapping(other, box)));
  }
});

test("ages count calendar days, and durations have one unit", () => {
  const now = new Date(2026, 5, 20, 0, 30);
  const formatDaysAgo = (days) => formatAge(new Date(2026, 5, 20 - days, 23) / 1000, now);
  assert.equal(
    [0, 1, 6, 20, 100, 800].map(formatDaysAgo).join(),
    "today,yesterday,6 days ago,2 weeks ago,3 months ago,2 years ago",
  );
  assert.deepEqual([12.4, 59.7, 400, 9000].map(formatDuration), [
    "12 s",
    "1 min",
    "7 min",
    "2.5 h",
  ]);
});

test("an address bar description is escaped for XML only", () => {
  const entry = {
    url: "https://a.example/",
    title: "<b> &\0c",
    kind: "opened",
    at: Date.now() / 1000,
  };
  assert.equal(formatDescription(entry, false), "<b> & c – a.example · today");
  assert.ok(formatDescription(entry, true).startsWith("&#60;b&#62; &#38; c <dim>"));
});
