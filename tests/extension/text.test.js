import assert from "node:assert/strict";
import { test } from "node:test";
import { truncateText } from "../../extension/content/text.js";

test("truncateText collapses whitespace and never leaves a lone surrogate", () => {
  assert.equal(truncateText("  a\n\t b ", 10), "a b");
  assert.equal(truncateText("a😀", 2), "a\ufffd");
});
