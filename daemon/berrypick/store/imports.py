"""Duplicate checks for imports, and the temporary store that sorts imported records."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection, open_transaction
from berrypick.store.log import decode_event


class Spool:
    """An external sort of (key, body) pairs."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self.count = 0

    def extend(self, items: Iterable[tuple[float, bytes]]) -> None:
        with open_transaction(self._db):
            self.count += self._db.executemany("insert into spool values (?, ?)", items).rowcount

    def __iter__(self) -> Iterator[bytes]:
        """Yield the bodies by key, then in insertion order."""
        return (body for (body,) in self._db.execute("select body from spool order by key, rowid"))


@contextmanager
def open_spool() -> Iterator[Spool]:
    """Yield a `Spool` in an unlinked temporary file, since it also holds excluded queries."""
    with closing(sqlite3.connect("", isolation_level=None)) as db:
        db.executescript(
            """pragma synchronous = off;
            create table spool (key real, body blob);
            create index spool_order on spool (key)"""
        )
        yield Spool(db)


def find_searches(
    db: Connection, query_key: str, at: float, seconds: float
) -> list[tuple[str, str, str, int]]:
    """Return (id, site, query, page_number) of pages within `seconds` of `at`, nearest first."""
    return db.execute(
        """select id, site, query, page_number from derived_pages
        where query_key = ?1 and opened_at between ?2 - ?3 and ?2 + ?3
        order by abs(opened_at - ?2), id""",
        (query_key, at, seconds),
    ).fetchall()


def read_page_events(db: Connection, page_id: str) -> Iterator[LoggedEvent]:
    rows = db.execute(
        """select body from events where page_id = ?
        and type not in ('list', 'advice', 'verdict', 'attended') order by id""",
        (page_id,),
    )
    return (decode_event(body) for (body,) in rows)


def has_visit_near(db: Connection, url_key: str, at: float, seconds: float) -> bool:
    row = db.execute(
        "select 1 from derived_visits where url_key = ?1 and opened_at between ?2 - ?3 and ?2 + ?3",
        (url_key, at, seconds),
    ).fetchone()
    return row is not None


def find_plays(
    db: Connection, video: str, at: float, seconds: float
) -> list[tuple[str, str | None]]:
    """Return (id, page_id) of the plays of `video` within `seconds` of `at`, nearest first."""
    return db.execute(
        """select p.id, p.page_id from derived_videos v join derived_plays p on p.video = v.n
        where v.id = ?1 and p.started_at between ?2 - ?3 and ?2 + ?3
        order by abs(p.started_at - ?2), p.id""",
        (video, at, seconds),
    ).fetchall()


def get_preference_events(db: Connection) -> Iterator[LoggedEvent]:
    """Yield the preferences and imported subscriptions in the log."""
    rows = db.execute(
        """select body from events where page_id is null
        and type in ('preference', 'channel_preference', 'video_filter', 'subscribed')"""
    )
    return (decode_event(body) for (body,) in rows)
