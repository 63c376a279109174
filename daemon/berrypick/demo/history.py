"""Generates several weeks of simulated searches and records them through the engine."""

from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import date, datetime, time, timedelta
from functools import partial
from random import Random

from berrypick.config.home import Home
from berrypick.demo import get_simulation_marker_path, scenarios
from berrypick.demo.scenarios import NEEDS
from berrypick.demo.simulated_user import SimulatedUser
from berrypick.durations import HOUR
from berrypick.engine import Engine
from berrypick.protocol.actions import SitePreferred
from berrypick.store.database import open_database, open_transaction

_DAY_COUNT = 56
_DAYS_BETWEEN_TASKS = 3
_FAILED_LOOKUP_COUNT = 4
_MAX_TASK_SECONDS = HOUR

# The number of days ago, the hour of that day, and the scenario to run.
ScheduledTask = tuple[int, float, Callable[[SimulatedUser], None]]


def _schedule_tasks(random: Random) -> Iterator[ScheduledTask]:
    for days_ago in range(_DAY_COUNT):
        for index, query in enumerate(NEEDS.habits):
            if random.random() < 0.45 / (1 + index / 2):
                yield (
                    days_ago,
                    8 + 1.7 * index + random.random(),
                    partial(scenarios.simulate_repeat, query=query),
                )
        for channel in NEEDS.channels:
            if random.random() < channel.daily_probability:
                hour = channel.hour + random.uniform(-0.4, 0.6)
                yield days_ago, hour, partial(scenarios.simulate_viewing, channel=channel)
    for index, query in enumerate(NEEDS.lookups):
        run_scenario = (
            scenarios.simulate_failed_lookup
            if 5 <= index < 5 + _FAILED_LOOKUP_COUNT
            else scenarios.simulate_lookup
        )
        days_ago = int(_DAY_COUNT * (index / len(NEEDS.lookups)) ** 1.3)
        yield days_ago, random.uniform(8, 19), partial(run_scenario, query=query)
    for index, subject in enumerate(NEEDS.subjects):
        read_urls: set[str] = set()
        for remaining_count, queries in enumerate(reversed(subject.tasks)):
            run_scenario = partial(
                scenarios.simulate_exploration,
                subject=subject,
                queries=queries,
                read_urls=read_urls,
            )
            yield (
                1 + 9 * index + _DAYS_BETWEEN_TASKS * remaining_count,
                random.uniform(10, 19),
                run_scenario,
            )


def simulate_history(home: Home, now: float) -> None:
    """Fill the empty `home` with the history of the weeks before `now` (Unix time)."""
    settings = home.update_settings(consented=True, self_test=True, fetch_videos=False)
    get_simulation_marker_path(home).touch()
    random, today = Random(7), datetime.combine(date.fromtimestamp(now), time())
    schedule = [
        ((today + timedelta(days=-days_ago, hours=hour)).timestamp(), run_scenario)
        for days_ago, hour, run_scenario in _schedule_tasks(random)
    ]
    with closing(open_database(home.database_path)) as db, open_transaction(db):
        user = SimulatedUser(Engine(db, settings, home.models_directory), random)
        for start, run_scenario in sorted(schedule, key=lambda entry: entry[0]):
            user.now = max(start, user.now + 300)
            if user.now < now - _MAX_TASK_SECONDS:
                run_scenario(user)
        user.engine.record_event(SitePreferred(at=now, host="toptenlists.example", level="lower"))
