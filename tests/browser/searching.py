"""A mock search engine and its result pages, for tests of the background worker."""

import base64
import itertools
import time
from html import escape
from queue import SimpleQueue

from tests.support import wait_until

SEARCH_URL = "https://www.bing.com/search"
RESULT_LINKS = "#b_results h2 a"
ORDER = f"[...document.querySelectorAll('{RESULT_LINKS}')].map((link) => link.textContent)"
VISIBLE = "checkVisibility({opacityProperty: true, visibilityProperty: true})"
# Lengthens the animations that mask results from 90 ms to 20 s, so that machine load cannot make
# advice late. It must precede the result list. benchmarks/hold.py measures the real duration.
EXTEND_HOLD = """<script>{
const extendHold = () => {
  for (const {effect} of document.getAnimations()) effect.updateTiming({duration: 20000});
};
new MutationObserver(extendHold).observe(document, {childList: true, subtree: true});
(function extendEachFrame() {
  extendHold();
  requestAnimationFrame(extendEachFrame);
})();
}</script>"""
_numbers = itertools.count(1)


def get_result_url(rank):
    return f"https://site{rank}.example/page"


def get_link_selector(rank):
    return f"#result{rank} h2 a"


def build_article(body=""):
    return f"<!doctype html><title>Article</title><body style='height: 4000px'><h1>Text</h1>{body}"


def wrap_in_redirect(url):
    encoded = base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")
    return f"https://www.bing.com/ck/a?p=1&u=a1{encoded}"


def build_results_page(hrefs=None, extra=""):
    hrefs = {rank: get_result_url(rank) for rank in range(1, 11)} | (hrefs or {})
    items = "".join(
        f"""<li class="b_algo" id="result{rank}" style="height: 170px">
            <h2><a href="{escape(href)}">Result {rank}</a></h2><p>About thing {rank}.</p></li>"""
        for rank, href in hrefs.items()
    )
    return (
        f'<!doctype html><title>Search</title><h1>Search</h1><ol id="b_results">{items}</ol>{extra}'
    )


class SearchTab:
    """A search in a new tab. `query` defaults to a unique string.

    If `stored`, the constructor waits until the daemon has stored the result list.
    """

    def __init__(self, harness, query=None, html=None, stored=True, **options):
        self.harness, self.query = harness, query or f"subject{next(_numbers)}"
        self.url = f"{SEARCH_URL}?q={self.query.replace(' ', '+')}"
        for rank in range(1, 11):
            harness.web.routes.setdefault(get_result_url(rank), build_article())
        stored_pages = "select 1 from pages where query = ? and status = 'results'", self.query
        earlier_count = len(harness.query_database(*stored_pages)) if stored else 0
        self.tab = harness.open_tab(self.url, html or build_results_page(), **options)
        if stored:
            harness.wait_for_rows(*stored_pages, count=earlier_count + 1)

    def _wait_for_rows(self, columns, view, sql_suffix, count):
        page_filter = "page_id in (select id from pages where query = ?)"
        query = f"select {columns} from {view} where {page_filter} {sql_suffix}"
        return [
            tuple(row.values())
            for row in self.harness.wait_for_rows(query, self.query, count=count)
        ]

    def wait_for_visits(self, count=1):
        return self._wait_for_rows("engine_rank, url, how", "visits", "order by opened_at", count)

    def wait_for_events(self, event_type, *fields, count=1):
        columns = ", ".join(f"json_extract(body, '$.{field}')" for field in fields)
        return self._wait_for_rows(
            columns, "events", f"and type = '{event_type}' order by id", count
        )

    def wait_for_landings(self, count=1):
        return [
            (hop or 0, url)
            for hop, url in self.wait_for_events("landed", "hop", "url", count=count)
        ]

    def wait_for_attended_seconds(self, count=1):
        """Wait until attention has left the visit `count` times; return the attended seconds."""

        def get_totals():
            rows = self.wait_for_events("attended", "left", "seconds", count=0)
            return [seconds for left, seconds in rows if left]

        wait_until(lambda: len(get_totals()) >= count)
        return get_totals()[count - 1]

    def wait_for_attention(self):
        """Wait until the visit's attention timer starts, shortly after its `landed` event."""
        self.wait_for_landings()
        clock = "chrome.storage.session.get('clock')"
        wait_until(lambda: self.harness.evaluate_in_background(clock).get("clock", {}).get("since"))

    def open_result(self, rank):
        self.tab.click(get_link_selector(rank))
        self.tab.wait_for_url(get_result_url(rank))


def flush_events(harness):
    """Wait until all earlier events are stored, by storing one more search after them."""
    SearchTab(harness).tab.close()


class Prerender:
    """Prerenders `url`, then clicks `selector`, from a page that includes `script`.

    The page runs both steps itself, because Chromium does not prerender under DevTools.
    """

    def __init__(self, harness, origin, url, selector):
        self._steps = SimpleQueue()
        harness.web.add_route(f"{origin}/step/next", lambda _: self._steps.get(timeout=60))
        self.script = f"""<script type="module">
            await fetch("/step/next?1");
            const rules = document.createElement("script");
            rules.type = "speculationrules";
            rules.text = JSON.stringify({{prerender: [{{urls: ["{url}"]}}]}});
            document.head.append(rules);
            await fetch("/step/next?2");
            document.querySelector("{selector}").click();
        </script>"""

    def start_prerender(self, tab):
        tab.detach_session()
        self._steps.put("prerender")

    def activate_page(self):
        self._steps.put("click")


class DwellBounds:
    """Lower and upper bounds, in seconds, on intervals whose start and end have latency."""

    def __init__(self):
        self.min_seconds = self.max_seconds = 0

    def measure_interval(self, begin, end, seconds=1.5):
        requested_at = time.monotonic()
        begin()
        started_at = time.monotonic()
        time.sleep(seconds)
        self.min_seconds += time.monotonic() - started_at
        end()
        self.max_seconds += time.monotonic() - requested_at
        return self

    def contains_duration(self, seconds):
        return self.min_seconds - 1 < seconds < self.max_seconds + 1

    def __repr__(self):
        return f"DwellBounds({self.min_seconds:.2f} to {self.max_seconds:.2f} s)"
