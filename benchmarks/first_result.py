"""Time a page's first visible result, as a ratio to the same browser without the extension.

The page times itself, from the start of its response to the first frame with a visible result.
In the "moved" case, its last result was chosen on three earlier days and must be drawn first.
"""

import json
import re
import shutil
import tempfile
import time
from contextlib import closing
from html import escape
from pathlib import Path
from statistics import mean, median

import click

from benchmarks.histories import SearchGenerator
from berrypick.config.home import Home
from berrypick.durations import DAY
from tests.browser.harness import BROWSERS, BrowserHarness
from tests.browser.searching import SEARCH_URL
from tests.browser.web import HttpResponse

_LATENCY_SECONDS = 0.15
_SAMPLER = """<script>requestAnimationFrame(function sampleFrame() {
  const titles = [...document.querySelectorAll("#rso a h3, #b_results .b_algo h2")]
    .filter((title) => title.checkVisibility({visibilityProperty: true, opacityProperty: true}));
  if (!titles.length) return requestAnimationFrame(sampleFrame);
  titles.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  const [{responseStart}] = performance.getEntriesByType("navigation");
  self.firstResult = [performance.now() - responseStart, titles[0].textContent.trim()];
});</script>"""


def _generate_page() -> tuple[str, str]:
    """Return the URL and HTML of a page with about as many rules and elements as a real one."""
    query = "tide table harbour"
    items = "".join(
        f'<li class="b_algo"><h2><a href="{escape(r.url)}">{r.title}</a></h2><p>{r.snippet}</li>'
        for r in SearchGenerator(seed=2).generate_results(query, 10)
    )
    rules = "".join(f".box{n} > span {{ margin: {n % 7}px }}" for n in range(3000))
    filler = "".join(f'<div class="box{n}"><span>Item {n}</span></div>' for n in range(750))
    return (
        f"{SEARCH_URL}?q={query.replace(' ', '+')}",
        f"""<!doctype html><head><title>Search</title><style>{rules}</style></head>
        <header style="height: 90px; overflow: hidden">{filler}</header>
        <ol id="b_results">{items}</ol><footer>{filler}</footer>""",
    )


def _remove_extension_scripts(directory: Path) -> None:
    """Leave an extension that does nothing, since the drivers need one to load."""
    manifest = json.loads((directory / "manifest.json").read_text())
    del manifest["content_scripts"]
    (directory / "manifest.json").write_text(json.dumps(manifest))
    (directory / "background" / "main.js").write_text("")


def _time_load(harness: BrowserHarness, url: str, html: str) -> tuple[float, str]:
    body = re.sub(r"<head\b[^>]*>", lambda match: match[0] + _SAMPLER, html, count=1)

    def respond(_request):
        time.sleep(_LATENCY_SECONDS)
        return HttpResponse(body)

    harness.web.add_route(url, respond)
    tab = harness.open_tab("https://start.example/", "")
    # Polling the tab while it loads would distort the measurement.
    tab.evaluate_js(f"void setTimeout(() => location.assign({json.dumps(url)}), 200)")
    time.sleep(1.2)
    sample = tab.wait_until("self.firstResult")
    tab.close()
    return sample


def _import_habit(harness: BrowserHarness) -> str:
    """Make the last result of the latest page its usual one, and return that result's title."""
    rows = harness.wait_for_rows(
        """select site, query, engine_rank as rank, results.url, title from results
        join pages on pages.id = page_id
        where pages.id = (select id from pages order by opened_at desc limit 1) order by rank"""
    )
    search = {"query": rows[0]["query"], "results": rows, "clicks": [rows[-1] | {"dwell": 90}]}
    harness.import_log(
        {
            "id": f"{search['query']} {days}",
            "site": rows[0]["site"],
            "start": time.time() - days * DAY,
            "interactions": [search],
        }
        for days in (9, 5, 2)
    )
    return rows[-1]["title"]


def _compare_browsers(extended, plain, pages, load_count) -> dict[str, str]:
    samples = {"unchanged": [], "moved": []}
    for url, html in pages:
        for case, page_samples in samples.items():
            usual_title = _import_habit(extended) if case == "moved" else None
            pairs = [
                [_time_load(h, url, html) for h in (extended, plain)] for _ in range(load_count)
            ]
            correct = [ours[1] == (usual_title or theirs[1]) for ours, theirs in pairs]
            medians = [median(pair[side][0] for pair in pairs) for side in (0, 1)]
            page_samples.append([*medians, mean(correct)])
    figures = {}
    for case, page_samples in samples.items():
        ours, theirs, correct_share = map(mean, zip(*page_samples, strict=True))
        figures[f"First result in {extended.name.title()}, {case}"] = (
            f"{ours / theirs:.2f}× ({ours:.0f} / {theirs:.0f} ms), {correct_share:.0%} correct"
        )
    return figures


def measure_ratios(home_root=None, pages=(), browsers=tuple(BROWSERS), load_count=12):
    """Return the figures by label, measured on a copy of `home_root` or else on an empty home."""
    figures = {}
    for name in browsers:
        with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
            home = home_root and Home(shutil.copytree(home_root, Path(first) / "home"))
            with (
                closing(BrowserHarness(name, Path(first), home=home)) as extended,
                closing(BrowserHarness(name, Path(second))) as plain,
            ):
                _remove_extension_scripts(plain.run_setup().extension)
                plain.start_browser(connected=False)
                extended.run_setup().start_browser()
                figures |= _compare_browsers(
                    extended, plain, pages or [_generate_page()], load_count
                )
    return figures


@click.command(help=__doc__)
@click.option("--page", "pages", type=(str, Path), multiple=True, help="A URL and its saved HTML.")
@click.option("--browser", "browsers", type=click.Choice(list(BROWSERS)), multiple=True)
@click.option("--loads", "load_count", default=12, help="Loads of each page in each browser.")
def main(pages, browsers, load_count):
    pages = [(url, path.read_text(encoding="utf-8")) for url, path in pages]
    for label, figure in measure_ratios(None, pages, browsers or BROWSERS, load_count).items():
        print(f"{label}: {figure}")


if __name__ == "__main__":
    main()
