"""Time history search and the history card through the daemon. Requires Linux, for /proc."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.histories import SearchGenerator, populate_history
from benchmarks.interfaces import measure_idle_usage, time_call
from berrypick import daemon_process
from berrypick.client import connect
from berrypick.config.home import Home
from berrypick.protocol.history import GetHistoryCard, SearchHistory
from tests.support import make_search_events, query_database

QUERY_COUNT = 100


def build_query_sets(past_queries):
    """Return the search texts by label, derived from `past_queries`."""
    generator = SearchGenerator(2)
    return {
        "Search: an earlier query": past_queries,
        "Search: its first half, as typed": [
            query[: len(query) // 2 + 1] for query in past_queries
        ],
        "Search: with a typo": [query[:2] + query[1:] for query in past_queries],
        "Search: eight other words": [generator.generate_text(8) for _ in past_queries],
    }


def measure_requests(client, pid, requests):
    """Return the latency of `requests`, and the daemon's CPU time, which load does not affect."""

    def read_cpu_milliseconds():
        return 10 * sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

    cpu_before = read_cpu_milliseconds()
    times = [time_call(client.send_request, request) for request in requests]
    cpu = (read_cpu_milliseconds() - cpu_before) / len(times)
    return f"{median(times):.0f} / {quantiles(times, n=20)[-1]:.0f} / {cpu:.0f} ms"


def measure_history(home):
    rows = query_database(
        home,
        """select query from derived_pages where id in (select page_id from derived_visits)
        order by opened_at desc limit ?""",
        QUERY_COUNT,
    )
    past_queries = [row["query"] for row in rows]
    pid = daemon_process.start_daemon(home).pid
    with connect(home) as client:
        first_ms = time_call(client.send_request, SearchHistory(text="first search"))
        figures = {"The first search, directly after start-up": f"{first_ms:.0f} ms"}
        for label, texts in build_query_sets(past_queries).items():
            requests = [SearchHistory(text=text) for text in texts]
            figures[label] = measure_requests(client, pid, requests)
        pages = [
            make_search_events(query, time.time() + 3600 * index)[0]
            for index, query in enumerate(past_queries)
        ]
        client.record(pages)
        requests = [GetHistoryCard(page=page.page) for page in pages]
        figures["The history card"] = measure_requests(client, pid, requests)
    return figures | measure_idle_usage(pid)


@click.command(help=__doc__)
@click.argument("search_count", type=int, default=100_000)
@click.option("--histories", type=Path, help="Keep the simulated history here, and reuse it.")
def main(search_count, histories):
    with tempfile.TemporaryDirectory() as temporary_directory:
        history = Home((histories or Path(temporary_directory)) / str(search_count))
        if not history.database_path.exists():
            populate_history(history, search_count)
        home = Home(shutil.copytree(history.root, Path(temporary_directory, "home")))
        try:
            figures = measure_history(home)
        finally:
            daemon_process.stop_daemon(home)
    print(f"| {search_count:,} searches | Median / 95th percentile / mean CPU |\n|---|---|")
    for label, figure in figures.items():
        print(f"| {label} | {figure} |")


if __name__ == "__main__":
    main()
