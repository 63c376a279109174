"""Counts what the history card showed, and what the user did with it."""

from typing import NamedTuple

from berrypick.store.database import Connection


class CardCounts(NamedTuple):
    """`shown` and `clicked` count cards. The others count entries."""

    shown: int
    clicked: int
    opened_entries: int
    read_entries: int
    dismissed_entries: int


def count_card_outcomes(db: Connection, since: float, min_read_seconds: float) -> CardCounts:
    """Count the cards that were shown at or after `since` (Unix time)."""
    row = db.execute(
        """select count(distinct page_id), count(distinct iif(clicked, page_id, null)),
            total(clicked), total(attended_seconds >= ?), total(dismissed)
        from history_card_entries where shown_at >= ?""",
        (min_read_seconds, since),
    ).fetchone()
    return CardCounts(*map(int, row))
