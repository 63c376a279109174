"""Prints the figures of docs/intent.md."""

import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

import click

from benchmarks.histories import SearchGenerator, populate_history
from berrypick.config.home import Home
from berrypick.engine import Engine
from berrypick.store import log
from berrypick.store.database import open_database, open_transaction
from tests.intent import simulated_users
from tests.tasks.interleaving import (
    measure_segmentation,
    read_reference_lists,
    read_reference_sessions,
)

SESSIONS = ("trec-session-2012", "trec-session-2014", "thuir-2016-zh", "codec-reformulations")


@click.group(help=__doc__)
def main():
    pass


@main.command("threads")
@click.option("--users", "user_count", default=100)
def evaluate_threads(user_count):
    one_offs = [queries[0] for _, queries in read_reference_sessions("queries-orcas-i")]
    for name in SESSIONS:
        scores = measure_segmentation(
            read_reference_sessions(name), one_offs, user_count, 1, read_reference_lists(name)
        )
        click.echo(
            f"{name}: F1 {scores.f1:.3f}; with a timeout {scores.timeout_f1:.3f}; "
            f"{scores.merged_share:.1%} of boundaries inside a task; "
            f"{scores.threads_per_need:.2f} threads a need"
        )


@main.command("learning")
@click.option("--history", default=0, help="Searches made before the first correction.")
def evaluate_learning(history):
    for user in simulated_users.SIMULATED_USERS:
        runs = []
        for seed in range(10, 20):
            with tempfile.TemporaryDirectory() as models:
                runs.append(
                    simulated_users.count_errors_on_later_tasks(user, Path(models), seed, history)
                )
        before, interaction_events, tasks = map(sum, zip(*runs, strict=True))
        click.echo(
            f"{user.__name__}: errors {before / tasks:.0%} -> {interaction_events / tasks:.0%}"
        )


@main.command("speed")
@click.argument("searches", default=100_000)
@click.option("--home", type=Path, help="A simulated history to reuse. It is left as it was.")
def measure_speed(searches, home):
    """Times the engine with no advice, against writing the same events to the log."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        home = Home(home or Path(temporary_directory))
        if not home.database_path.exists():
            populate_history(home, searches)
        seconds = defaultdict(list)
        with closing(open_database(home.database_path)) as db, open_transaction(db, commit=False):
            engine = Engine(db, home.load_settings(), None, advising=False)
            for search_events, interaction_events in islice(
                SearchGenerator(2).generate_searches(time.time()), 1000
            ):
                for event in search_events + interaction_events:
                    started = time.perf_counter()
                    logged = engine.handle_event(event)
                    handled = time.perf_counter()
                    log.append_events(db, logged)
                    seconds[type(event).__name__].append(
                        (handled - started, time.perf_counter() - handled)
                    )
                engine.task_cache.evict_oldest()
    for event_type, pairs in seconds.items():
        handling, writing = (1000 * median(column) for column in zip(*pairs, strict=True))
        click.echo(f"{event_type}: {handling:.3f} ms, {handling / writing:.1f} times its logging")


if __name__ == "__main__":
    main()
