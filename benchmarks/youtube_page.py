"""The CPU and memory cost of the content scripts, in Chromium on the simulated YouTube.

python -m benchmarks.youtube_page

Times are main-thread CPU time from a trace, so other load on the machine has little effect.
"""

import json
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from berrypick.client import connect
from tests.browser.harness import BrowserHarness
from tests.browser.youtube.simulator import YouTubeSimulator
from tests.browser.youtube.visitor import VIDEO, YouTubeTab
from tests.youtube.catalogue import BAIT, CHESS, Clip
from tests.youtube.viewer import create_watch_events

_PLAYBACK_SECONDS = 20
_SCRIPT = {"FunctionCall", "RunMicrotasks", "EvaluateScript"}


@contextmanager
def trace_script_time(harness, tab):
    """Yield a list that, on exit, holds the script CPU milliseconds of each main-thread task.

    This is an upper bound: it includes the simulator's script and any forced layout in `tab`.
    """
    browser, tasks = harness.browser, []
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline", "v8.execute"]
    browser.send_command("Tracing.start", traceConfig={"includedCategories": categories})
    tab.evaluate_js("console.timeStamp('ours')")
    yield tasks
    browser.send_command("Tracing.end")
    events = []
    while (message := json.loads(browser._socket.recv(60))).get(
        "method"
    ) != "Tracing.tracingComplete":
        events += message.get("params", {}).get("value", [])
    mark = next(event for event in events if event["name"] == "TimeStamp")
    thread_events = [
        e for e in events if (e["pid"], e["tid"]) == (mark["pid"], mark["tid"]) and "tdur" in e
    ]
    counted_until = 0
    for event in sorted(thread_events, key=lambda event: (event["ts"], -event["dur"])):
        if event["name"] == "RunTask":
            tasks.append(0)
        elif event["name"] in _SCRIPT and tasks and event["ts"] >= counted_until:
            tasks[-1] += event["tdur"] / 1000
            counted_until = event["ts"] + event["dur"]


def measure_playback(harness):
    visitor = YouTubeTab(harness, f"/watch?v={CHESS[4].id}")
    visitor.tab.wait_until(f"{VIDEO}.currentTime > 1")
    with trace_script_time(harness, visitor.tab) as tasks:
        time.sleep(_PLAYBACK_SECONDS)
    return f"{sum(tasks) / _PLAYBACK_SECONDS / 10:.2f}% of the main thread"


def measure_long_list(harness, youtube, batch):
    others = [Clip(f"Filler number {n}", f"Channel {n}") for n in range(500)]
    others[19::20] = [CHESS[0]._replace(title=f"Game {batch}.{n}") for n in range(25)]
    youtube.lists["subscriptions"], youtube.batch = others, batch
    visitor = YouTubeTab(harness)
    with trace_script_time(harness, visitor.tab) as tasks:
        visitor.navigate_to("/feed/subscriptions")
        for count in range(2 * batch, 501, batch):
            visitor.tab.evaluate_js("scrollTo(0, 1e6)")
            harness.wait_for_rows(
                "select 1 from results where page_id = ?", visitor.page, count=count
            )
        assert len(visitor.titles) == 500
    return f"longest task {max(tasks):.0f} ms"


def measure_navigations(harness, youtube):
    youtube.lists, youtube.batch = {"watch": BAIT + CHESS[4:], "home": BAIT + CHESS[:8]}, 20
    visitor = YouTubeTab(harness)
    paths = [
        "/",
        f"/watch?v={CHESS[4].id}",
        f"/watch?v={BAIT[0].id}",
        "/results?search_query=a",
    ]
    sizes = []
    for number in range(1, 241):
        visitor.navigate_to(paths[number % len(paths)])
        if number % 100 == 40:
            for _ in range(3):
                visitor.tab.send_command("HeapProfiler.collectGarbage")
            heap = visitor.tab.send_command("Runtime.getHeapUsage")["usedSize"]
            counts = visitor.tab.send_command("Memory.getDOMCounters")
            listeners = counts["jsEventListeners"]
            sizes.append(f"{heap / 1000:.0f} kB, {counts['nodes']} nodes, {listeners} listeners")
    return " → ".join(sizes)


def main():
    with (
        tempfile.TemporaryDirectory() as directory,
        closing(BrowserHarness("chromium", Path(directory))) as harness,
    ):
        harness.run_setup().start_browser().change_settings(fetch_videos=True)
        with connect(harness.home) as client:
            client.record(create_watch_events(CHESS[:4], time.time()))
        youtube = YouTubeSimulator(harness.web)
        for name, measure in {
            "During playback": lambda: measure_playback(harness),
            "500 cards, 20 at a time": lambda: measure_long_list(harness, youtube, 20),
            "500 cards at once": lambda: measure_long_list(harness, youtube, 500),
            "After 40, 140 and 240 navigations": lambda: measure_navigations(harness, youtube),
        }.items():
            print(f"{name}: {measure()}", flush=True)
            harness.close_tabs()


if __name__ == "__main__":
    main()
