"""Imports a large synthetic Takeout file beside a running daemon, and times advice meanwhile.

python -m benchmarks.takeout [MEGABYTES] [json|html]

With the `berrypick` command of another installation, it compares the CPU time of both instead, on
that file and on a log of 3,000 searches:

python -m benchmarks.takeout MEGABYTES json|html OTHER_COMMAND
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.histories import SearchGenerator
from benchmarks.interfaces import write_search_log
from berrypick import client, daemon_process
from berrypick.config.home import Home
from berrypick.protocol.advice import Advice
from tests.importers.takeout_fixtures import CHANNEL, LAYOUTS, make_search_record, make_watch_record
from tests.support import make_search_events

YOUTUBE_SEARCH = "https://www.youtube.com/results?search_query="
SECONDS_PER_RECORD = 600
IMPORT = """import resource, sys
from berrypick.cli import main
main(["import", sys.argv[1]], standalone_mode=False)
print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_utime:.0f} s of CPU")
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")), end="")"""


def write_takeout(path, file_format, size):
    """Write `size` bytes of records, newest first, 5% of them searches. Return their count."""
    write, before, between, after = LAYOUTS[file_format]
    words, count = SearchGenerator(1), 0
    with path.open("w", encoding="utf-8") as file:
        file.write(before)
        while count % 100 or file.tell() < size:
            seconds = -count * SECONDS_PER_RECORD
            video = words.random.randrange(300_000)
            if count % 20:
                entry = make_watch_record(
                    words.generate_text(7), f"v{video:010}", seconds, channel=f"Ch {video % 3000}"
                )
            else:
                entry = make_search_record(
                    words.generate_text(3), seconds, "YouTube", YOUTUBE_SEARCH
                )
            text = write(entry).replace(CHANNEL, f"UC{video % 3000:022}")
            file.write((between if count else "") + text)
            count += 1
        file.write(after)
    return count


def time_search(browser):
    """Return the milliseconds until the advice and until the acknowledgement."""
    batch = browser.create_batch(make_search_events(f"live {time.time()}", time.time()))
    start = time.perf_counter()
    browser.send(batch)
    while not isinstance(browser.receive(timeout=120), Advice):
        pass
    advised = time.perf_counter()
    browser.receive_until_ack()
    saved = time.perf_counter()
    time.sleep(0.2)
    return (advised - start) * 1000, (saved - start) * 1000


def format_timings(timings):
    return "; ".join(
        f"{name}: median {statistics.median(values):.1f} ms, worst {max(values):.0f} ms"
        for name, values in zip(("advice", "saved"), zip(*timings, strict=True), strict=True)
    )


def measure_import_cpu(command, path):
    """Return the CPU seconds of `command import path` into an empty home, start-up included."""
    with tempfile.TemporaryDirectory() as directory:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        env = os.environ | {"BERRYPICK_HOME": directory}
        subprocess.run([command, "import", path], env=env, check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare_installations(other_command, path):
    other_seconds = measure_import_cpu(other_command, path)
    seconds = measure_import_cpu(Path(sys.executable).with_name("berrypick"), path)
    print(
        f"{path.name}: {seconds:.1f} s of CPU, and {other_seconds:.1f} s for {other_command}: "
        f"{other_seconds / seconds:.2f} times as fast",
        flush=True,
    )


def main(megabytes="200", file_format="json", other_command=None):
    with tempfile.TemporaryDirectory() as directory:
        home, path = Home(Path(directory, "home")), Path(directory, f"history.{file_format}")
        count = write_takeout(path, file_format, float(megabytes) * 1e6)
        print(
            f"{count:,} records in {path.stat().st_size / 1e6:.0f} MB of {file_format}", flush=True
        )
        if other_command:
            for source in (path, write_search_log(Path(directory, "searches.jsonl"))):
                compare_installations(other_command, source)
            return
        home.update_settings(consented=True)
        daemon_process.start_daemon(home)
        try:
            with client.connect(home) as browser:
                alone, during = [time_search(browser) for _ in range(30)][5:], []
                start, env = time.monotonic(), os.environ | {"BERRYPICK_HOME": str(home.root)}
                with subprocess.Popen([sys.executable, "-c", IMPORT, path], env=env) as importing:
                    while importing.poll() is None:
                        during.append(time_search(browser))
            print(f"{time.monotonic() - start:.0f} s in all")
            print(f"Before  {format_timings(alone)}\nDuring  {format_timings(during)}")
        finally:
            daemon_process.stop_daemon(home)


if __name__ == "__main__":
    main(*sys.argv[1:])
