"""Times a daemon through its public interfaces: the websocket, the command line and SQL."""

import json
import subprocess
import sys
import time
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles

from benchmarks.histories import SearchGenerator
from berrypick import daemon_process
from berrypick.client import connect
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import PageViewed
from berrypick.protocol.requests import GetPanel
from tests.support import make_search_events, query_database

BERRYPICK = str(Path(sys.executable).with_name("berrypick"))


def time_call(action, *arguments, **options):
    """Return the duration of `action(*arguments, **options)` in milliseconds."""
    started = time.perf_counter()
    action(*arguments, **options)
    return (time.perf_counter() - started) * 1000


def run_command(*arguments):
    subprocess.run([BERRYPICK, *arguments], check=True, stdout=subprocess.DEVNULL)


def _generate_view_events(client):
    """Yield `PageViewed` events of about 250 bytes, cycling through twenty pages."""
    generator, pages = SearchGenerator(2), []
    for search_events, _ in islice(generator.generate_searches(time.time() - 40_000), 20):
        client.record(search_events)
        pages.append(search_events[0])
    for n in count():
        page, seconds = pages[n % 20], 1 + n / 1000
        seen = {rank: round(seconds + rank, 3) for rank in range(1, 11)}
        yield PageViewed(
            at=page.at + seconds, page=page.page, scroll_depth=0.45, attended=seconds, seen=seen
        )


def measure_commits(client, baseline):
    """Time commits through `client` and `baseline`, alternating so that both see equal noise."""

    def commit_batch(connection, batch):
        connection.send(batch)
        connection.receive_until_ack()

    def time_batches(size, rounds):
        times = {client: [], baseline: []}
        for _ in range(10):
            for connection, durations in times.items():
                batches = [
                    connection.create_batch(list(islice(events, size))) for _ in range(rounds // 10)
                ]
                durations += [time_call(commit_batch, connection, batch) for batch in batches]
        return median(times[client]), median(times[baseline])

    events = _generate_view_events(client)
    single_ms, baseline_single_ms = time_batches(1, 2000)
    batch_ms, baseline_batch_ms = time_batches(100, 200)
    ratio = single_ms / baseline_single_ms
    return {
        "One event acknowledged, p50": f"{single_ms:.2f} ms ({ratio:.2f}× baseline)",
        "Events a second, batches of 100": (
            f"{100_000 / batch_ms:,.0f} ({baseline_batch_ms / batch_ms:.2f}× baseline)"
        ),
    }


def _time_advice(client, searches, should_continue):
    """Time `searches`, 20 ms apart, while `should_continue(count)`.

    Return the formatted p50 and p99, and the id of the last page.
    """

    def wait_for_advice(batch):
        client.send(batch)
        while not (
            isinstance(message := client.receive(), Advice)
            and message.page == search_events[0].page
        ):
            pass

    times = []
    while should_continue(len(times)):
        search_events, interaction_events = next(searches)
        times.append(time_call(wait_for_advice, client.create_batch(search_events)))
        client.send(client.create_batch(interaction_events))
        time.sleep(0.02)
    client.send(
        last := client.create_batch(make_search_events("the end", search_events[0].at + 300))
    )
    seq = json.loads(bytes(last.events[-1]))["seq"]
    while (
        getattr(message := client.receive(timeout=600), "client", None) is None or message.seq < seq
    ):
        pass
    return f"{median(times):.1f} / {quantiles(times, n=100)[98]:.1f} ms", search_events[0].page


def write_search_log(path):
    with path.open("w") as file:
        for n, (search_events, _) in enumerate(
            islice(SearchGenerator(4).generate_searches(10**9), 3000)
        ):
            results = [{"url": r.url, "title": r.title} for r in search_events[1].results]
            step = {"query": search_events[0].query, "results": results, "clicks": [{"rank": 2}]}
            print(
                json.dumps({"id": n, "start": search_events[0].at, "interactions": [step]}),
                file=file,
            )
    return path


def measure_advice(client, directory):
    searches = SearchGenerator(3).generate_searches(time.time(), count=20)
    label = "Advice for 20 results, p50 / p99"
    figures = {}
    figures[label], page = _time_advice(client, searches, lambda sample_count: sample_count < 600)
    figures["Exploration panel"] = f"{time_call(client.send_request, GetPanel(page=page)):.1f} ms"
    for name, arguments in {
        "an import": ["import", write_search_log(directory / "log.jsonl")],
        "training": ["train", "--background"],
    }.items():
        with subprocess.Popen([BERRYPICK, *arguments], stdout=subprocess.DEVNULL) as process:
            figures[f"Advice during {name}, p50 / p99"], _ = _time_advice(
                client,
                searches,
                lambda sample_count: (
                    sample_count < 100 or (process.poll() is None and sample_count < 400)
                ),
            )
    return figures


def measure_startup(home):
    def start_and_commit():
        daemon_process.start_daemon(home)
        with connect(home) as client:
            client.record(make_search_events("first search", time.time()))

    times = []
    for _ in range(7):
        daemon_process.stop_daemon(home)
        times.append(time_call(start_and_commit))
    return {"Start to first acknowledgement": f"{median(times) / 1000:.2f} s"}


def measure_commands():
    return {
        f"`berrypick {arguments[0]}`": (
            f"{median(time_call(run_command, *arguments) for _ in range(7)) / 1000:.2f} s"
        )
        for arguments in (["status"], ["explain"], ["sql", "select count(*) from pages"])
    }


def measure_sql(home):
    page = query_database(home, "select max(id) as id from pages")[0]["id"]
    query = "select * from results r join pages p on p.id = r.page_id where p.id = ?"
    duration_ms = median(time_call(query_database, home, query, page) for _ in range(21))
    return {"SQL: one page's results": f"{duration_ms:.1f} ms"}


def measure_idle_usage(pid, seconds=5):
    def read_counters():
        process = Path("/proc", str(pid))
        ticks = sum(map(int, (process / "stat").read_text().split()[13:15]))
        written = int((process / "io").read_text().split("wchar:")[1].split()[0])
        memory = int((process / "status").read_text().split("VmRSS:")[1].split()[0])
        return ticks, written, memory

    time.sleep(1)
    ticks, written, _ = read_counters()
    time.sleep(seconds)
    later_ticks, later_written, memory = read_counters()
    usage = f"{(later_ticks - ticks) * 10} ms, {later_written - written} B, {memory / 1024:.0f} MiB"
    return {f"Idle for {seconds} s after these measurements: CPU, writes, memory": usage}
