"""How soon a silent observer is activated, on simulated users whom it does and does not help.

python -m benchmarks.ranking_trust [USER_COUNT]
"""

import sys
from collections import Counter
from random import Random
from statistics import median

from benchmarks.ranking_users import load_queries_by_subject
from berrypick.durations import DAY
from berrypick.evaluation.ranking_effect import get_learned_trust
from berrypick.protocol.capture import ListShown, Result
from berrypick.protocol.fields import INTENTS
from berrypick.store.database import open_database
from tests.support import Searcher

SEARCHES_PER_DAY = 10
HOST_COUNT = 60
FAVOURITE_HOST_COUNT = 6


def simulate_search(searcher, random, query, preference_factor):
    """Click by displayed position, and `preference_factor` times as often on a favourite host."""
    hosts = random.sample(range(HOST_COUNT), 10)
    results = [
        Result(rank=rank, url=f"https://host{host}.example/{random.getrandbits(32)}", title=query)
        for rank, host in enumerate(hosts, 1)
    ]
    page = searcher.search(query, results)
    order = page.advice.order
    searcher.send_events(ListShown(at=searcher.now, page=page.id, outcome="applied", order=order))
    favourites = {rank for rank in order if hosts[rank - 1] < FAVOURITE_HOST_COUNT}
    weights = [
        (preference_factor if rank in favourites else 1) / position**1.2
        for position, rank in enumerate(order, 1)
    ]
    (rank,) = random.choices(order, weights)
    # Visits to favourite hosts are long for every user, so the `site` observer always votes.
    dwell = random.lognormvariate(4.5 if rank in favourites else 2.9, 0.6)
    searcher.open_result(page, rank, dwell)


def simulate_activation(seed, preference_factor, day_count):
    """Return, by observer id, the first day at whose end a silent observer was active."""
    random, searcher, activation_days = Random(seed), Searcher(open_database(None)), {}
    queries = [query for group in load_queries_by_subject()["lookup"] for query in group]
    for day in range(1, day_count + 1):
        for query in random.sample(queries, SEARCHES_PER_DAY):
            simulate_search(searcher, random, query, preference_factor)
            searcher.advance_clock(DAY / SEARCHES_PER_DAY)
        for intent in INTENTS:
            for observer_id, (initial, current) in get_learned_trust(searcher.db, intent).items():
                if current and not initial:
                    activation_days.setdefault(observer_id, day)
    return activation_days


def main(user_count=20):
    for preference_factor, day_count in ((4, 42), (2, 91), (1, 91)):
        users = [simulate_activation(s, preference_factor, day_count) for s in range(user_count)]
        days = sorted(user["site"] for user in users if "site" in user)
        others = Counter(observer for user in users for observer in user if observer != "site")
        print(
            f"{preference_factor=}, {day_count} days:",
            f"`site` active for {len(days)} of {user_count}",
            f"(median day {median(days)}, last {days[-1]});" if days else "users;",
            f"other observers {dict(others)}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
