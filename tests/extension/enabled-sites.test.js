import "./globals.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { createSiteRules, getHostPatterns } from "../../extension/common/enabled-sites.js";
import { mayRecord } from "../../extension/common/scrub.js";
import { parseSearchUrl } from "../../extension/common/search-urls.js";
import { listQueryCandidates } from "../../extension/ui/popup/query-candidates.js";

const settings = {
  consented: true,
  search_endpoints: [
    { origin: "https://www.wiki.example", path: "/w/index.php", parameter: "search" },
    { origin: "http://localhost:8888", path: "/search/", parameter: "q" },
  ],
};

function parseUrl(href) {
  const site = createSiteRules(settings, new URL(href));
  return site ? parseSearchUrl(site, new URL(href)) : null;
}

test("only the enabled origin, path and parameter make a search", () => {
  assert.deepEqual(parseUrl("http://localhost:8888/search?q=a&pageno=3"), {
    query: "a",
    pageIndex: 2,
  });
  assert.equal(parseUrl("https://www.wiki.example/w/index.php?search=a").query, "a");
  for (const href of [
    "http://localhost:9999/search?q=a",
    "http://localhost:8888/search/saved?q=a",
    "https://www.wiki.example/w/index.php?title=a",
    "https://www.wiki.example/w/indexXphp?search=a",
    "https://mail.wiki.example/w/index.php?search=a",
  ])
    assert.equal(parseUrl(href), null, href);
  assert.deepEqual(getHostPatterns(settings), ["http://localhost/*", "https://www.wiki.example/*"]);
});

test("a site is recorded only while it is enabled, and not paused or excluded", () => {
  const page = { site: "wiki.example", url: "https://www.wiki.example/w/index.php?search=a" };
  assert.ok(mayRecord(settings, page));
  for (const change of [
    { search_endpoints: [] },
    { paused_sites: ["wiki.example"] },
    { excluded_hosts: ["wiki.example"] },
  ])
    assert.ok(!mayRecord({ ...settings, ...change }, page));
});

test("the likeliest query parameter comes first", () => {
  const findFirst = (search, fields = []) =>
    listQueryCandidates(new URL(`https://a.example/?${search}`), fields, "")[0];
  assert.equal(findFirst("type=repositories&q=tide").parameter, "q");
  assert.equal(findFirst("title=Special:Search&ns0=1&search=tide").parameter, "search");
  assert.equal(findFirst("searchtype=all&query=tide").parameter, "query");
  assert.equal(findFirst("s=date&w=tide", [{ name: "", value: "tide" }]).parameter, "w");
  assert.deepEqual(findFirst("", [{ name: "q", value: "tide", isPosted: true }]), {
    parameter: "q",
    query: "tide",
    isPosted: true,
  });
  assert.equal(findFirst("q=", [{ name: "email", value: "a", isPosted: false }]), undefined);
});
