"""Print the table in docs/performance.md. Requires Linux, because it reads /proc."""

import os
import shutil
import tempfile
from pathlib import Path

import click

from benchmarks import dashboard, first_result, history_card, interfaces
from benchmarks.baseline_server import connect_to_baseline
from benchmarks.histories import populate_history
from berrypick import daemon_process
from berrypick.client import connect
from berrypick.config.home import Home


def measure_daemon(history, search_count, directory):
    """Return the figures by label for a copy of `history`, made in `directory`."""
    home = Home(shutil.copytree(history.root, directory / "home"))
    os.environ["BERRYPICK_HOME"] = str(home.root)
    os.sync()
    figures = {
        "Disk for each search": f"{home.database_path.stat().st_size / search_count / 1000:.1f} kB"
    }
    try:
        figures |= (
            interfaces.measure_startup(home)
            | interfaces.measure_commands()
            | interfaces.measure_sql(home)
        )
        with connect(home) as client, connect_to_baseline(directory) as baseline:
            figures |= interfaces.measure_commits(client, baseline) | interfaces.measure_advice(
                client, directory
            )
        return (
            figures
            | interfaces.measure_idle_usage(daemon_process.find_running_daemon(home).pid)
            | dashboard.measure_pages(home)
        )
    finally:
        daemon_process.stop_daemon(home)


@click.command(help=__doc__)
@click.argument("sizes", type=int, nargs=-1)
@click.option("--histories", type=Path, help="Keep the simulated histories here, and reuse them.")
@click.option("--browsers/--no-browsers", default=True, help="Time real browsers too.")
def main(sizes, histories, browsers):
    columns = {}
    for search_count in sizes or (1000, 10_000, 100_000):
        with tempfile.TemporaryDirectory() as temporary_directory:
            history = Home((histories or Path(temporary_directory)) / str(search_count))
            if not history.database_path.exists():
                populate_history(history, search_count)
            columns[f"{search_count:,} searches"] = measure_daemon(
                history, search_count, Path(temporary_directory)
            )
            if browsers:
                columns[f"{search_count:,} searches"] |= first_result.measure_ratios(history.root)
                columns[f"{search_count:,} searches"] |= history_card.measure_card_delays(
                    history.root
                )
    rows = [["Measure", *columns], ["---"] * (1 + len(columns))]
    rows += [[name, *(c[name] for c in columns.values())] for name in next(iter(columns.values()))]
    for row in rows:
        print("|", " | ".join(row), "|")


main()
