"""Queries for observer statistics, position counts, site preferences and advice outcomes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from berrypick.protocol.actions import Level
from berrypick.store.database import Connection


class ObserverStatistics(NamedTuple):
    """Decayed sums: clicks above what the displayed positions predict, and wrong votes.

    `variance` is that of `clicks_above_expected` if the clicks depended on position alone.
    """

    clicks_above_expected: float
    error_count: float
    variance: float


class RerankingCounts(NamedTuple):
    """Counts of the pages that advice changed.

    Of the `reordered` pages, `applied` includes those later `undone`, and `late` ones showed a
    button instead. `clicked` pages were applied, not undone, and had a click. Its result was
    `raised` or `lowered` relative to the site's rank, and `places_saved` sums the positions gained.
    `offered` pages had an added result. `wins`, `losses` and `ties` are the self-test's.
    """

    reordered: int = 0
    applied: int = 0
    late: int = 0
    undone: int = 0
    clicked: int = 0
    raised: int = 0
    lowered: int = 0
    places_saved: int = 0
    offered: int = 0
    offers_opened: int = 0
    wins: int = 0
    losses: int = 0
    ties: int = 0


def get_observer_statistics(
    db: Connection, intent: str, site: str
) -> dict[str, ObserverStatistics]:
    rows = db.execute(
        """select observer, surplus, misses, variance from derived_trust
        where site = ? and intent = ?""",
        (site, intent),
    )
    return {observer_id: ObserverStatistics(*values) for observer_id, *values in rows}


def get_most_used_web_site(db: Connection) -> str | None:
    row = db.execute(
        """select site from derived_pages where site != 'youtube'
        and site in (select site from derived_trust)
        group by site order by count(*) desc, site limit 1"""
    ).fetchone()
    return row[0] if row else None


def get_position_counts(db: Connection, site: str, intent: str) -> dict[int, tuple[int, int]]:
    """Return (clicks, exposures) by position, for lists shown in the order of `site`.

    Exploratory lists are counted apart from those of every other `intent`.
    """
    rows = db.execute(
        "select place, clicks, exposures from derived_places where site = ? and exploring = ?",
        (site, intent == "exploratory"),
    )
    return {position: (clicks, exposures) for position, clicks, exposures in rows}


def get_host_preferences(db: Connection, hosts: Iterable[str]) -> dict[str, Level]:
    rows = db.execute(
        "select host, level from json_each(?) cross join derived_preferences on host = value",
        (json.dumps(list(hosts)),),
    )
    return dict(rows)


def get_all_preferences(db: Connection, *, include_normal: bool = False) -> dict[str, Level]:
    query = "select host, level from derived_preferences where ? or level != 'normal'"
    return dict(db.execute(query, (include_normal,)))


def count_reranking_outcomes(db: Connection, since: float = 0) -> dict[str, RerankingCounts]:
    """Return the counts by intent, for advice given at or after `since` (Unix time)."""
    rows = db.execute(
        """select intent, reordered, interleaved, offered, offer_opened, outcome,
            clicked_engine_rank - clicked_shown_rank, our_clicks - site_clicks, count(*)
        from derived_advice where at >= ? group by 1, 2, 3, 4, 5, 6, 7, 8""",
        (since,),
    )
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for intent, reordered, interleaved, offered, opened, outcome, gain, margin, page_count in rows:
        applied = outcome == "applied"
        clicked = reordered and applied and gain is not None
        self_tested = interleaved and applied and gain is not None
        for name, amount in {
            "reordered": reordered,
            "applied": reordered and outcome in ("applied", "undone"),
            "late": reordered and outcome == "offered",
            "undone": reordered and outcome == "undone",
            "clicked": clicked,
            "raised": clicked and gain > 0,
            "lowered": clicked and gain < 0,
            "places_saved": clicked and gain,
            "offered": offered,
            "offers_opened": offered and opened,
            "wins": self_tested and margin > 0,
            "losses": self_tested and margin < 0,
            "ties": self_tested and margin == 0,
        }.items():
            counts[intent][name] += amount * page_count
    return {intent: RerankingCounts(**count) for intent, count in counts.items()}
