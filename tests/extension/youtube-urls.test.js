import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseChannelUrl, parseRoute, parseVideoId } from "../../extension/content/youtube/urls.js";

globalThis.location = new URL("https://www.youtube.com/");
const parsePath = (path) => parseRoute(new URL(path, location));

test("parseVideoId accepts only well-formed ids on the page's host", () => {
  for (const href of ["/watch?v=a-B_1&t=5", "/shorts/a-B_1", "/live/a-B_1"])
    assert.equal(parseVideoId(href), "a-B_1", href);
  for (const href of ["https://a.example/watch?v=abc", "/watch?v=a%20b", "/"])
    assert.equal(parseVideoId(href), null, href);
});

test("parseChannelUrl returns the id or the decoded handle", () => {
  assert.equal(parseChannelUrl("/channel/UC1/videos").channel_id, "UC1");
  assert.equal(parseChannelUrl("/@caf%C3%A9/videos").channel_handle, "@café");
});

test("parseRoute ignores parameters that do not identify the list", () => {
  const url = "https://www.youtube.com/watch?v=abc";
  assert.deepEqual(parsePath("/watch?v=abc&t=9s"), { surface: "watch", query: null, url });
  assert.deepEqual(parsePath("/results?search_query=a++b&sp=1"), {
    surface: "search",
    query: "a b",
    url: null,
  });
  assert.equal(parsePath("/results"), null);
  assert.equal(parsePath("/playlist?list=1"), null);
});
