"""Re-finding on simulated users, against the baseline "most clicked for this query first".

python -m benchmarks.ranking_refinding [FIRST_SEED]
"""

import sys
from collections import Counter, defaultdict
from statistics import fmean

import msgspec

from benchmarks.ranking_users import RefindingUser
from berrypick.search_log.format import Session
from berrypick.search_log.replay import replay_sessions
from berrypick.text.terms import casefold_text
from berrypick.text.urls import canonicalize_url


def compute_gains(users, session_count):
    """Return the reciprocal-rank gains per click of the ranker and of the baseline.

    Each of `users` has `session_count` sessions. The baseline also uses `canonicalize_url`, without
    which it would score far lower.
    """
    sessions = [
        msgspec.convert(session, Session)
        for user in users
        for session in user.generate_sessions(session_count)
    ]
    clicked = defaultdict(Counter)
    ranker_gains, baseline_gains = [], []
    for _, session, replay_results in replay_sessions(sessions):
        for step, replay_result in zip(session.interactions, replay_results, strict=True):
            advice = replay_result.advice
            for click in step.clicks:
                counts = clicked[session.user, casefold_text(step.query)]
                baseline_order = sorted(
                    step.results, key=lambda r, c=counts: -c[canonicalize_url(r.url)]
                )
                ranker_gains.append(1 / (advice.order.index(click.rank) + 1) - 1 / click.rank)
                baseline_gains.append(
                    1 / ([r.rank for r in baseline_order].index(click.rank) + 1) - 1 / click.rank
                )
                counts[canonicalize_url(click.url)] += 1
    return ranker_gains, baseline_gains


def compute_improved_fraction(changes):
    """Return the fraction of nonzero `changes` that are positive."""
    return sum(change > 0 for change in changes) / sum(change != 0 for change in changes)


def main(first_seed=100):
    print("log   searches  our gain  rule's  ratio  our moves help  rule's")
    for bare in (False, True):
        seeds = range(first_seed, first_seed + 6)
        ranker_gains, baseline_gains = compute_gains(
            [RefindingUser(s, bare=bare) for s in seeds],
            400,
        )
        ranker_mean, baseline_mean = fmean(ranker_gains), fmean(baseline_gains)
        print(
            f"{'bare' if bare else 'full'} {len(ranker_gains):9}"
            f" {ranker_mean:+9.3f} {baseline_mean:+7.3f} {ranker_mean / baseline_mean:6.2f}"
            f" {compute_improved_fraction(ranker_gains):15.0%}"
            f" {compute_improved_fraction(baseline_gains):7.0%}"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
