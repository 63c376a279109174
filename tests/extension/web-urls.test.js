import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { findSite, parseSearchUrl } from "../../extension/common/search-urls.js";
import { unwrapRedirect } from "../../extension/content/web/links.js";

const SITE = {
  matches: ["https://*.find.example/search*"],
  path: "/search",
  only: { tab: "|web" },
  query: ["q", "query"],
  search_box: [],
  surfaces: [],
  paging: { parameter: "start", first: 0, step: 10 },
  redirects: [
    { pattern: "/url\\?q=([^&]+)", encoding: "percent" },
    { pattern: "/go\\?u=([^&]+)", encoding: "base64" },
  ],
};
const parsePath = (path, site = SITE) =>
  parseSearchUrl(site, new URL(path, "https://find.example"));

test("findSite matches scheme, subdomains and path, and prefers the last site", () => {
  const override = { ...SITE };
  assert.equal(
    findSite([SITE, override], new URL("https://www.find.example/search?q=a")),
    override,
  );
  for (const url of [
    "http://find.example/search",
    "https://notfind.example/search",
    "https://find.example/maps",
  ]) {
    assert.equal(findSite([SITE], new URL(url)), undefined, url);
  }
});

test("parseSearchUrl returns the query and the page index", () => {
  assert.deepEqual(parsePath("/search?q=&query=+tide+table"), {
    query: "tide table",
    pageIndex: 0,
  });
  const pageIndexes = ["3", "19", "-10", "x"].map(
    (start) => parsePath(`/search?q=a&start=${start}`).pageIndex,
  );
  assert.deepEqual(pageIndexes, [1, 2, 0, 0]);
});

test("parseSearchUrl rejects other pages, and accepts a posted search given a search box", () => {
  for (const path of ["/search/x?q=a", "/search?q=a&tab=images", "/search"])
    assert.equal(parsePath(path), null, path);
  assert.deepEqual(parsePath("/search", { ...SITE, search_box: ["input"] }), {
    query: "",
    pageIndex: 0,
  });
});

test("unwrapRedirect decodes both encodings, and leaves a malformed redirect unchanged", () => {
  const expected = "https://a.example/?x=1&y=2";
  const encoded = Buffer.from(expected).toString("base64url");
  assert.equal(unwrapRedirect(SITE, `https://find.example/go?u=${encoded}`), expected);
  assert.equal(
    unwrapRedirect(SITE, `https://find.example/url?q=${encodeURIComponent(expected)}`),
    expected,
  );
  assert.equal(
    unwrapRedirect(SITE, "https://find.example/url?q=%ff"),
    "https://find.example/url?q=%ff",
  );
});
