"""Measures how long after the results the history card is drawn.

python -m benchmarks.history_card [SEARCHES]

The delay runs from the first animation frame with a visible result to the `history_shown` event,
whose time is when the rendered frame is given its size. Each search repeats an earlier query that
had a visit, from the address bar.
"""

import shutil
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import quote_plus

from benchmarks.histories import populate_history
from berrypick.config.home import Home
from tests.browser.harness import BROWSERS, BrowserHarness
from tests.browser.searching import RESULT_LINKS, SEARCH_URL, VISIBLE, build_results_page

_LOAD_COUNT = 12
_WARM_UP_COUNT = 2
_EXTRA_HTML = f"""<style>#b_results {{ width: 650px }}</style><script>
(function waitForResult() {{
  requestAnimationFrame(() => {{
    if (document.querySelector("{RESULT_LINKS}")?.{VISIBLE}) self.resultsAt = Date.now() / 1000;
    else waitForResult();
  }});
}})();
</script>"""
_QUERIES_SQL = """select distinct query from pages join visits on page_id = pages.id
    where visits.attended_seconds > 30 and query like '% % %'
    order by pages.opened_at desc limit ?"""


def _time_cards(harness: BrowserHarness) -> list[float]:
    """Return the delay in milliseconds of each card that was shown."""
    harness.web.add_route(SEARCH_URL, build_results_page(extra=_EXTRA_HTML))
    tab, delays = harness.open_tab("https://start.example/", ""), []
    for row in harness.query_database(_QUERIES_SQL, _WARM_UP_COUNT + _LOAD_COUNT):
        started_at = time.time()
        tab.enter_url(f"{SEARCH_URL}?q={quote_plus(row['query'])}")
        time.sleep(1.5)
        results_at = tab.wait_until("self.resultsAt")
        showings = harness.query_database(
            "select at from events where type = 'history_shown' and at > ?", started_at
        )
        delays += [1000 * (showing["at"] - results_at) for showing in showings]
    return delays[_WARM_UP_COUNT:]


def measure_card_delays(home_root: Path) -> dict[str, str]:
    """Return the card's delay in each browser, measured on a copy of `home_root`."""
    figures = {}
    for name in BROWSERS:
        with tempfile.TemporaryDirectory() as temporary_directory:
            home = Home(shutil.copytree(home_root, Path(temporary_directory) / "home"))
            with closing(BrowserHarness(name, Path(temporary_directory), home=home)) as harness:
                delays = _time_cards(harness.run_setup().start_browser())
        figures[f"History card after the results in {name.title()}, p50 / max"] = (
            f"{statistics.median(delays):.0f} / {max(delays):.0f} ms"
            f" ({len(delays)} of {_LOAD_COUNT} shown within 1.5 s)"
            if delays
            else "none shown within 1.5 s"
        )
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:
        home = Home(Path(temporary_directory))
        populate_history(home, int(sys.argv[1]) if sys.argv[1:] else 1000)
        for label, figure in measure_card_delays(home.root).items():
            print(f"{label}: {figure}")


if __name__ == "__main__":
    main()
