"""Reads the visits in Chromium's `History` and Firefox's `places.sqlite`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from math import isfinite
from pathlib import Path
from typing import Literal, NamedTuple

from berrypick.errors import BerrypickError
from berrypick.store.database import Connection

# The low byte of `transition` is its type, and the high bits qualify it. A link on a typed page
# can be marked as typed too, but never as coming from the address bar.
_CHROMIUM_SQL = """select v.id, coalesce(nullif(from_visit, 0), {opener}, 0),
    visit_time / 1e6 - 11644473600, u.url, cast(coalesce(u.title, '') as text),
    case when transition & 0xC0000000 then 'redirect'
        when transition & 0x01000000 or transition & 0xFF = 8 then 'return'
        when transition & 0x020000FF in (0, 1) then 'link' else 'other' end,
    nullif(visit_duration, 0) / 1e6, cast(coalesce({referrer}, '') as text)
from visits v join urls u on u.id = v.url where transition & 0xFF not in (3, 4)
order by visit_time, v.id"""
_FIREFOX_SQL = """select v.id, coalesce(from_visit, 0), visit_date / 1e6,
    p.url, cast(coalesce(p.title, '') as text),
    case when visit_type in (5, 6) then 'redirect' when visit_type = 9 then 'return'
        when visit_type in (1, 7) then 'link' else 'other' end, null, ''
from moz_historyvisits v join moz_places p on p.id = v.place_id where visit_type not in (4, 8)
order by visit_date, v.id"""


class BrowserVisit(NamedTuple):
    """A top-level visit. `parent` is the id of the source visit, or 0 if unknown.

    Without a `parent`, `referrer` may hold the source URL. `seconds_open` includes time in a
    background tab.
    """

    id: int
    parent: int
    at: float
    url: str
    title: str
    transition: Literal["link", "redirect", "return", "other"]
    seconds_open: float | None
    referrer: str


def _select_visits_sql(db: Connection, path: Path) -> str:
    def get_column_names(table: str) -> set[str]:
        return {name for (name,) in db.execute("select name from pragma_table_info(?)", (table,))}

    if get_column_names("moz_historyvisits"):
        return _FIREFOX_SQL
    if "transition" in (names := get_column_names("visits")):
        optional_columns = {"opener": "opener_visit", "referrer": "external_referrer_url"}
        return _CHROMIUM_SQL.format_map(
            {k: v if v in names else "null" for k, v in optional_columns.items()}
        )
    if get_column_names("derived_pages"):
        raise BerrypickError(
            f"{path} is a Berrypick database. Import what `berrypick export --db` makes of it."
        )
    raise BerrypickError(f"{path} is a database, but not a Chromium or Firefox history.")


def read_browser_visits(path: Path) -> Iterator[BrowserVisit]:
    """Yield the top-level visits in `path`, oldest first. Nothing is written to disk."""
    from berrypick.store.sqlite_image import read_database_image  # Loads a second SQLite library.

    with closing(sqlite3.connect(":memory:")) as db:
        db.text_factory = lambda raw: raw.decode(errors="replace")
        try:
            db.execute("pragma temp_store = memory")
            db.deserialize(read_database_image(path))
            for visit in map(BrowserVisit._make, db.execute(_select_visits_sql(db, path))):
                if visit.at and isfinite(visit.at) and isinstance(visit.url, str):
                    yield visit
        except sqlite3.DatabaseError as error:
            raise BerrypickError(f"{path} cannot be read: {error}.") from error
