"""Measures the effect of the advice from what the user was shown and clicked."""

from math import sqrt
from typing import Literal, NamedTuple

from berrypick.protocol.fields import Intent
from berrypick.ranking.observer import get_initial_trusts
from berrypick.ranking.trust import compute_trust
from berrypick.ranking.web.policies import WEB_POLICIES
from berrypick.store.database import Connection
from berrypick.store.feedback import (
    RerankingCounts,
    count_reranking_outcomes,
    get_most_used_web_site,
    get_observer_statistics,
)

_Z_95 = 1.96
_MIN_DECIDED_LISTS = 10


class SelfTest(NamedTuple):
    """`low` and `high` are Wilson's 95% interval for our share of the lists that had a winner."""

    wins: int
    losses: int
    ties: int
    low: float
    high: float
    conclusion: Literal["too few", "ours", "site", "no difference"]


class RankingEffect(NamedTuple):
    total: RerankingCounts
    by_intent: dict[str, RerankingCounts]
    self_test: SelfTest


def summarize_self_test(wins: int, losses: int, ties: int = 0) -> SelfTest:
    decided_count = wins + losses
    center = (wins + _Z_95**2 / 2) / (decided_count + _Z_95**2)
    half_width = (
        _Z_95
        * sqrt(wins * losses / max(1, decided_count) + _Z_95**2 / 4)
        / (decided_count + _Z_95**2)
    )
    low, high = max(0.0, center - half_width), min(1.0, center + half_width)
    if decided_count < _MIN_DECIDED_LISTS:
        return SelfTest(wins, losses, ties, low, high, "too few")
    if low > 0.5:
        return SelfTest(wins, losses, ties, low, high, "ours")
    return SelfTest(wins, losses, ties, low, high, "site" if high < 0.5 else "no difference")


def measure_ranking_effect(db: Connection, since: float = 0) -> RankingEffect:
    """Count outcomes since `since` (Unix time). Only the self-test is free of position bias."""
    by_intent = count_reranking_outcomes(db, since)
    total = RerankingCounts(*map(sum, zip(*by_intent.values(), strict=True)))
    return RankingEffect(
        total, by_intent, summarize_self_test(total.wins, total.losses, total.ties)
    )


def get_learned_trust(db: Connection, intent: Intent) -> dict[str, tuple[float, float]]:
    """Return (initial belief, current belief) by web observer id, under `intent`.

    Trust is learned per site. This reports the most used one.
    """
    site = get_most_used_web_site(db)
    statistics = get_observer_statistics(db, intent, site) if site else {}
    return {
        observer_id: (initial, compute_trust(initial, statistics.get(observer_id)).beliefs[0])
        for observer_id, initial in get_initial_trusts(WEB_POLICIES[intent]).items()
    }
