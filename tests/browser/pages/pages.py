"""Builders of small result pages, and helpers that inspect what is rendered."""

import json
import signal
from contextlib import contextmanager
from urllib.parse import quote_plus

import pytest

chromium_only = pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)

# Records each distinct painted order in `paintedOrders`, and counts masked frames in `heldFrames`.
PAINT_RECORDER = """<script>
self.getTitles = () => [...document.querySelectorAll("h2, h3, div.title")]
  .filter((title) => title.checkVisibility({visibilityProperty: true, opacityProperty: true}))
  .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
  .map((title) => title.innerText);
self.paintedOrders = [];
self.heldFrames = 0;
// A resize observer is called after every script of a frame, just before it is painted.
const observer = new ResizeObserver(() => {
  const titles = getTitles();
  if (document.getAnimations().some(({playState}) => playState == "running")) self.heldFrames++;
  else if (titles.length && String(titles) != String(paintedOrders.at(-1))) {
    paintedOrders.push(titles);
  }
});
(function observeFrame() {
  requestAnimationFrame(observeFrame);
  observer.disconnect();
  observer.observe(document.documentElement);
})();
</script>"""

ENGINE_ORDER = ["Alpha", "Beta", "An ad", "Gamma", "Pinned"]
RERANKED_ORDER = ["Pinned", "Alpha", "An ad", "Beta", "Gamma"]


def get_google_url(query):
    return f"https://www.google.com/search?q={quote_plus(query)}"


def build_card(title, href=None, snippet="", cite=""):
    href = href or f"https://{title.lower()}.example/"
    return f"""<div class="MjjYud"><div class="g" style="min-height: 70px">
        <a id="{title}" href="{href}"><h3>{title}</h3><cite>{cite}</cite></a>
        <div class="VwiC3b">{snippet}</div></div></div>"""


def build_page(*cards, above="", below=""):
    """Return a page of `cards`. The default list has an ad and results that are not siblings."""
    ad = '<div data-text-ad><a href="/aclk"><h3>An ad</h3></a></div>'
    cards = cards or (
        build_card("Alpha"),
        build_card("Beta"),
        ad,
        "<div>",
        build_card("Gamma"),
        build_card("Pinned"),
        "</div>",
    )
    return f"""<!doctype html><title>Search</title><style>#rso {{ width: 600px }}</style>
        {PAINT_RECORDER}{above}
        <div id="rso">{"".join(cards)}</div><footer>{below}</footer>"""


def wait_for_titles(tab, titles):
    tab.wait_until(f"String(getTitles()) == String({json.dumps(titles)})")


def find_control(tab):
    frame = tab.find_frame("frame.html")
    frame.wait_until("!!document.getElementById('toggle') && innerHeight > 0")
    return frame


def click_in_frame(frame, selector):
    """Click `selector` once `frame` has rendered and been resized to its contents."""
    frame.wait_until(f"""(() => {{
        const main = document.querySelector("main");
        const {{width, height}} = main.getBoundingClientRect();
        const fits = Math.abs(innerHeight - height) < 2 && Math.abs(innerWidth - width) < 2;
        return fits && !main.ariaBusy && !!document.querySelector({json.dumps(selector)});
    }})()""")
    frame.evaluate_js(
        "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    frame.click(selector)


def wait_for_reordering(tab):
    """Return the control frame once advice is applied, accepting it if it arrived late."""
    frame = find_control(tab)
    # For a lookup, the button exists only while the control is expanded.
    is_collapsed = frame.evaluate_js("!document.getElementById('order')")
    if is_collapsed:
        click_in_frame(frame, "#toggle")
    if frame.wait_until("document.getElementById('order')?.innerText") == "Reorder":
        click_in_frame(frame, "#order")
        frame.wait_until("document.getElementById('order').innerText == 'Original order'")
    if is_collapsed:
        click_in_frame(frame, "#toggle")
        frame.wait_until("!document.getElementById('sheet')")
    return frame


@contextmanager
def suspend_daemon(harness):
    harness.signal_daemon(signal.SIGSTOP)
    try:
        yield
    finally:
        harness.signal_daemon(signal.SIGCONT)


def wait_for_results(harness, query, count=1):
    return harness.wait_for_rows(
        """select results.* from results join pages on pages.id = page_id
        where query = ? order by opened_at, engine_rank""",
        query,
        count=count,
    )
