import assert from "node:assert/strict";
import { test } from "node:test";
import { createId } from "../../extension/common/ids.js";

test("ids sort by creation time", (context) => {
  let seconds = 36 ** 6 - 50;
  context.mock.method(Date, "now", () => 1000 * seconds++);
  const ids = Array.from({ length: 100 }, createId);
  assert.deepEqual(ids.toSorted(), ids);
  for (const id of ids) assert.match(id, /^[0-9a-z]{17}$/);
});
