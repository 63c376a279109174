"""Attended time is accurate to one second. These tests measure elapsed time, so they sleep."""

import os
import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from tests.browser.harness import BrowserHarness
from tests.browser.searching import (
    DwellBounds,
    Prerender,
    SearchTab,
    build_article,
    build_results_page,
    get_link_selector,
    get_result_url,
)
from tests.support import wait_until

AWAY_SECONDS = 2


@pytest.fixture(scope="module")
def display():
    """An X display with a window manager, since headless windows have no real focus."""
    with ExitStack() as stack:

        def start_process(*command):
            """Start `command` and return its first output line, which signals readiness."""
            process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process.stdout.readline().strip()

        name = ":" + start_process("Xvfb", "-displayfd", "1", "-screen", "0", "1500x1100x24")
        start_process("env", f"DISPLAY={name}", "openbox", "--startup", "echo ready")
        yield name


@pytest.fixture(scope="module")
def module_harness(browser_name, display, tmp_path_factory):
    with closing(
        BrowserHarness(browser_name, tmp_path_factory.mktemp(browser_name), display=display)
    ) as harness:
        yield harness.run_setup().start_browser()


class OtherApplication:
    """A second X client, with which the browser exchanges focus through the window manager."""

    def __init__(self, display):
        self._environment = os.environ | {"DISPLAY": display}
        self._browser_window = self._run_xdotool("getactivewindow")
        self.process = subprocess.Popen(["xmessage", "other"], env=self._environment)
        self._window = self._run_xdotool("search", "--sync", "--onlyvisible", "--class", "xmessage")

    def _run_xdotool(self, *arguments):
        command = ["xdotool", *arguments]
        return subprocess.check_output(
            command, env=self._environment, text=True, timeout=20
        ).strip()

    def take_focus(self):
        self._run_xdotool("windowactivate", "--sync", self._window)

    def focus_in_browser(self, target, tab):
        if target == "address_bar":
            self._run_xdotool("key", "ctrl+l")
        else:
            self._run_xdotool("mousemove", "--window", self._browser_window, "900", "500")
            self._run_xdotool("click", "1")
        tab.wait_until(f"document.hasFocus() === {str(target == 'document').lower()}")

    def return_focus(self):
        self._run_xdotool("windowactivate", "--sync", self._browser_window)


@pytest.fixture
def other_application(harness, display):
    application = OtherApplication(display)
    with application.process:
        application.take_focus()
        application.return_focus()
        yield application
        application.process.terminate()


def test_a_trail_counts_only_while_the_browser_has_focus(harness, other_application):
    search, dwell_bounds = SearchTab(harness), DwellBounds()
    dwell_bounds.measure_interval(lambda: search.open_result(2), other_application.take_focus, 1)
    time.sleep(AWAY_SECONDS)
    dwell_bounds.measure_interval(other_application.return_focus, other_application.take_focus, 3)
    time.sleep(AWAY_SECONDS)
    dwell_bounds.measure_interval(other_application.return_focus, search.tab.close, 3)
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds(3))


@pytest.mark.parametrize("focus_target", ["document", "address_bar"])
def test_a_result_page_counts_only_while_the_browser_has_focus(
    harness, other_application, focus_target
):
    searches, dwell_bounds = [], DwellBounds()

    def open_search():
        searches.append(SearchTab(harness))
        other_application.focus_in_browser(focus_target, searches[0].tab)

    dwell_bounds.measure_interval(open_search, other_application.take_focus, 1)
    time.sleep(AWAY_SECONDS + 2)
    dwell_bounds.measure_interval(
        other_application.return_focus, lambda: searches[0].open_result(2), 3
    )
    searches[0].wait_for_landings()
    assert dwell_bounds.contains_duration(searches[0].wait_for_events("viewed", "attended")[-1][0])


def test_sound_that_starts_while_idle_counts(harness):
    """The idle and audible states are mocked, because the harness has no audio output."""
    search, dwell_bounds = SearchTab(harness), DwellBounds()

    def become_idle():
        search.wait_for_attention()
        harness.evaluate_in_background("void (chrome.idle.queryState = async () => 'idle')")
        search.wait_for_attended_seconds()

    def play_sound():
        harness.evaluate_in_background("""void ((query) => {
            chrome.tabs.query = async (filter) =>
                (await query(filter)).map((tab) => ({...tab, audible: true}));
        })(chrome.tabs.query)""")

    try:
        dwell_bounds.measure_interval(lambda: search.open_result(2), become_idle, 0)
        dwell_bounds.measure_interval(play_sound, search.tab.close, 3)
        assert dwell_bounds.contains_duration(search.wait_for_attended_seconds(2))
    finally:
        harness.stop_worker()


def test_back_and_forward_add_up(harness):
    search, dwell_bounds = SearchTab(harness), DwellBounds()
    dwell_bounds.measure_interval(lambda: search.open_result(2), search.tab.go_back)
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds())
    time.sleep(AWAY_SECONDS)
    dwell_bounds.measure_interval(search.tab.go_forward, search.tab.close)
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds(2))
    assert len(search.wait_for_visits()) == 1


def test_a_background_tab_counts_only_while_in_front(harness):
    search = SearchTab(harness)
    search.tab.click(get_link_selector(2), "middle")
    opened = harness.find_tab(get_result_url(2))
    time.sleep(AWAY_SECONDS)
    assert (
        DwellBounds()
        .measure_interval(opened.activate, search.tab.activate)
        .contains_duration(search.wait_for_attended_seconds())
    )


def test_time_in_another_window_does_not_count(harness):
    search, dwell_bounds = SearchTab(harness), DwellBounds()
    dwell_bounds.measure_interval(
        lambda: search.open_result(2),
        lambda: harness.open_tab("https://mail.example/", "", window=True),
    )
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds())
    time.sleep(AWAY_SECONDS)
    dwell_bounds.measure_interval(search.tab.activate, search.tab.go_back, 1)
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds(2))


def test_a_stopped_worker_loses_no_time(harness):
    search = SearchTab(harness)

    def start_visit():
        search.open_result(2)
        search.wait_for_attention()
        harness.stop_worker()

    assert (
        DwellBounds()
        .measure_interval(start_visit, search.tab.go_back, 2.5)
        .contains_duration(search.wait_for_attended_seconds())
    )


def test_a_locked_screen_does_not_count(harness):
    """The lock is mocked at `chrome.idle.queryState`."""
    search, dwell_bounds = SearchTab(harness), DwellBounds()

    def set_idle_state(state):
        harness.evaluate_in_background(f"void (chrome.idle.queryState = async () => '{state}')")

    def lock_screen():
        set_idle_state("locked")
        search.wait_for_attended_seconds()

    def unlock_screen():
        set_idle_state("active")
        harness.open_tab("about:blank").close()
        search.tab.activate()

    dwell_bounds.measure_interval(lambda: search.open_result(2), lock_screen, 1)
    time.sleep(AWAY_SECONDS)
    dwell_bounds.measure_interval(unlock_screen, search.tab.go_back, 1)
    assert dwell_bounds.contains_duration(search.wait_for_attended_seconds(2))


def test_sleep_does_not_count(harness):
    """Suspension is mocked as a 120 s jump of the worker's clock between two ticks."""
    search = SearchTab(harness)

    def start_visit():
        search.open_result(2)
        search.wait_for_attention()
        harness.evaluate_in_background(
            "void ((now) => { self.Date.now = () => now() + 120e3; })(self.Date.now)"
        )

    dwell_bounds = DwellBounds().measure_interval(start_visit, search.tab.go_back, 2.5)
    seconds = search.wait_for_attended_seconds()
    harness.stop_worker()
    assert dwell_bounds.contains_duration(seconds)


def test_a_prerendered_result_counts_from_when_it_is_shown(harness):
    if harness.name == "firefox":
        pytest.skip("Firefox does not prerender")
    url = "https://www.bing.com/guide"
    harness.web.add_route(
        url, build_article("<script>fetch(`/step/seen/${document.prerendering}`)</script>")
    )
    harness.web.add_route("https://www.bing.com/step/seen/", "")
    prerender = Prerender(harness, "https://www.bing.com", url, get_link_selector(2))
    search = SearchTab(harness, html=build_results_page({2: url}, prerender.script))
    prerender.start_prerender(search.tab)
    wait_until(lambda: "/step/seen/true" in [request.path for request in harness.web.requests])
    time.sleep(AWAY_SECONDS)
    assert search.wait_for_visits(count=0) == []

    def start_visit():
        prerender.activate_page()
        assert search.wait_for_landings() == [(0, url)]

    assert (
        DwellBounds()
        .measure_interval(start_visit, search.tab.close)
        .contains_duration(search.wait_for_attended_seconds())
    )
    assert "/step/seen/false" not in [request.path for request in harness.web.requests]
