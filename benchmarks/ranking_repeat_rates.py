"""Lists made better and worse, on a log simulated from the measured repeat rates.

Each search has its own short history, for one cell of the table in docs/ranking-method.md. Cells
occur in their real proportions, and the earlier choice is repeated at the cell's rate.

python -m benchmarks.ranking_repeat_rates
"""

from collections import Counter, defaultdict
from random import Random

import msgspec

from benchmarks.ranking_users import load_queries_by_subject
from berrypick.durations import DAY
from berrypick.personalization.repeat_probability import REPEAT_RATES
from berrypick.search_log.format import Session
from berrypick.search_log.replay import replay_sessions
from tests.support import NEW_YEAR

# The number of real searches behind each of `REPEAT_RATES`.
SEARCH_COUNTS = {
    "same": (223, 391, 239),
    "adds": (74, 25, 31),
    "removes": (44, 12, 49),
    "overlaps": (487, 177, 3348),
}
TYPO_RATE = 0.15
RANKS = range(1, 11)


def sample_rank(random, excluded_rank=None):
    return random.choices(RANKS, [(rank != excluded_rank) / rank**1.2 for rank in RANKS])[0]


def rewrite_query(random, query, relation):
    words, extra_word = query.split(), random.choice(["status", "api", "review", "generator"])
    if relation == "same":
        index = query.index(max(words, key=len)) + 2
        return query[:index] + query[index + 1 :] if random.random() < TYPO_RATE else query
    kept_words = words if relation == "adds" else words[:-1]
    return " ".join(kept_words + [extra_word] * (relation != "removes"))


def generate_history(random, user, query, relation, state):
    """Return the sessions of `user`, the last of which is the search to score."""
    target = sample_rank(random)
    choices = {
        "once": [target],
        "repeatedly": [target] * random.randint(2, 5),
        "superseded": [target, sample_rank(random, target)],
    }[state]
    is_repeated = random.random() < getattr(REPEAT_RATES[relation], state)
    searches = [(query, rank) for rank in choices]
    last_rank = target if is_repeated else sample_rank(random, target)
    searches.append((rewrite_query(random, query, relation), last_rank))
    results = [{"rank": rank, "url": f"https://site{rank}.example/page"} for rank in RANKS]
    return [
        {
            "id": f"{user} {day}",
            "user": user,
            "start": NEW_YEAR + day * DAY,
            "site": "google",
            "interactions": [{"query": text, "results": results, "clicks": [{"rank": rank}]}],
        }
        for day, (text, rank) in enumerate(searches)
    ]


def generate_histories(seed=0):
    """Yield (relation, state, sessions) for every search of the table."""
    random = Random(seed)
    queries = [q for group in load_queries_by_subject()["lookup"] for q in group if " " in q]
    for relation, counts in SEARCH_COUNTS.items():
        for state, count in zip(REPEAT_RATES[relation]._fields, counts, strict=True):
            for number in range(count):
                user, query = f"{relation} {state} {number}", random.choice(queries)
                yield relation, state, generate_history(random, user, query, relation, state)


def main():
    histories = list(generate_histories())
    cells = {sessions[-1]["id"]: (relation, state) for relation, state, sessions in histories}
    sessions = msgspec.convert([s for *_, sessions in histories for s in sessions], list[Session])
    counts = defaultdict(Counter)
    for _, session, replay_results in replay_sessions(sessions):
        if cell := cells.get(session.id):
            rank = session.interactions[0].clicks[0].rank
            position = replay_results[0].advice.order.index(rank) + 1
            counts[cell].update(better=int(position < rank), worse=int(position > rank))
    for name, count in {**counts, ("total",): sum(counts.values(), Counter())}.items():
        print(f"{' '.join(name):20} {count['better']:4} better, {count['worse']:4} worse")


if __name__ == "__main__":
    main()
