"""Browser fixtures. A test that takes `harness` or `make_harness` runs in Chromium and Firefox.

    def test_a_click_is_stored(harness):
        harness.web.add_route("https://a.example/", "<h1>A</h1>")
        tab = harness.open_tab("https://www.google.com/search?q=tides", html)
        tab.click("#rso a")
        assert harness.wait_for_rows("select url from visits") == [{"url": "https://a.example/"}]

`harness` is one browser and one home, with consent given, per module. Tabs are closed after each
test, but the database and the routes persist, so each test needs unique queries. A browser takes
seconds to start: prefer capture/, pages/ or youtube/, whose modules share one.
`make_harness(dark=True)` creates a harness for one test: call `.run_setup().start_browser()`.
`@pytest.mark.parametrize("browser_name", ["chromium"], indirect=True)` limits a test to one
browser, and `pytest -k firefox` limits a run.

The API is `BrowserHarness` (harness.py), `ProxyServer` (web.py, as `harness.web`), and `Tab` and
`DocumentView` (views.py). Input events are trusted. In scripts, write `self.x`, not `globalThis.x`.
"""

from contextlib import ExitStack, closing

import pytest

from tests.browser.harness import BROWSERS, BrowserHarness


@pytest.fixture(scope="module", params=BROWSERS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="module")
def module_harness(browser_name, tmp_path_factory):
    with closing(BrowserHarness(browser_name, tmp_path_factory.mktemp(browser_name))) as harness:
        yield harness.run_setup().start_browser()


@pytest.fixture
def harness(module_harness):
    yield module_harness
    module_harness.close_tabs()


@pytest.fixture
def make_harness(browser_name, tmp_path_factory):
    with ExitStack() as stack:

        def create_harness(name=browser_name, **options):
            return stack.enter_context(
                closing(BrowserHarness(name, tmp_path_factory.mktemp(name), **options))
            )

        yield create_harness


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Add the last 40 events to a failure report, before the next test can erase them."""
    report = yield
    if report.failed and (harness := getattr(item, "funcargs", {}).get("harness")):
        latest_events = harness.query_database(
            "select substr(body, 1, 200) as body from events order by id desc limit 40"
        )
        report.sections.append(
            ("Latest events", "\n".join(row["body"] for row in latest_events[::-1]))
        )
    return report
