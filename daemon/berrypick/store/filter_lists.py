"""Stores imported filter lists. They are not derived from events."""

import json
from collections.abc import Iterable, Sequence
from secrets import token_hex
from typing import Literal, NamedTuple

from berrypick.store.database import Connection, open_transaction

FilterAction = Literal["hide", "normal", "raise"]

MAX_RULES_PER_KEY = 500
_PATH_PREFIX_LENGTHS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)


class FilterRule(NamedTuple):
    """A line of a list. An unsupported one has only `line`, `text` and `error`.

    `host` is exact, or includes subdomains if it starts with ".", or is "" for any host.
    `condition` is JSON, or None if `host` alone decides.
    """

    line: int
    text: str
    action: FilterAction | None = None
    error: str | None = None
    host: str | None = None
    path_prefix: str = ""
    condition: str | None = None


class FilterListSummary(NamedTuple):
    name: str
    imported_at: float
    rule_count: int
    unsupported_count: int


def list_path_prefixes(path: str) -> list[str]:
    """Return the `path_prefix` values of the rules that can match `path`, shortest first."""
    return ["", *(path[:length] for length in _PATH_PREFIX_LENGTHS if length <= len(path))]


def create_revision() -> str:
    return token_hex(8)


def _delete_rows(db: Connection, name: str) -> bool:
    # Otherwise the rules would stay in free pages, where an erasure does not look.
    db.execute("pragma secure_delete = on")
    db.execute("delete from filter_rules where list = ?", (name,))
    return db.execute("delete from filter_lists where name = ?", (name,)).rowcount > 0


def replace_filter_list(db: Connection, name: str, rules: Sequence[FilterRule], at: float) -> None:
    """Atomically store `rules` as the list `name`, imported at `at` (Unix time)."""
    with open_transaction(db):
        _delete_rows(db, name)
        db.execute("insert into filter_lists values (?, ?, ?)", (name, at, create_revision()))
        db.executemany(
            "insert into filter_rules values (?, ?, ?, ?, ?, ?, ?, ?)",
            ((name, *rule) for rule in rules),
        )


def delete_filter_list(db: Connection, name: str) -> bool:
    """Return whether the list `name` existed."""
    with open_transaction(db):
        return _delete_rows(db, name)


def get_filter_revisions(db: Connection) -> tuple[str, ...]:
    """Return one value for each list, which changes whenever its rules do."""
    return tuple(revision for (revision,) in db.execute("select revision from filter_lists"))


def summarize_filter_lists(db: Connection) -> list[FilterListSummary]:
    rows = db.execute(
        """select name, imported_at, count(action), count(error)
        from filter_lists left join filter_rules on list = name group by name order by name"""
    )
    return list(map(FilterListSummary._make, rows))


def get_unsupported_rules(db: Connection, name: str, limit: int) -> list[FilterRule]:
    rows = db.execute(
        """select line, text, action, error from filter_rules indexed by filter_rules_by_url
        where host is null and list = ? order by line limit ?""",
        (name, limit),
    )
    return [FilterRule(*row) for row in rows]


def get_rule_texts(db: Connection, name: str) -> list[str]:
    rows = db.execute("select text from filter_rules where list = ? order by line", (name,))
    return [text for (text,) in rows]


def find_ruled_hosts(db: Connection, hosts: Iterable[str]) -> set[str]:
    """Return those of `hosts` that are the `FilterRule.host` of some rule."""
    rows = db.execute(
        """select value from json_each(?)
        where exists (select 1 from filter_rules where host = value)""",
        (json.dumps(list(hosts)),),
    )
    return {host for (host,) in rows}


def get_rule_conditions(
    db: Connection, host: str, path: str = ""
) -> list[tuple[FilterAction, str | None]]:
    """Return (action, condition) of the rules for `host` whose `path_prefix` begins `path`."""
    return db.execute(
        """select action, condition from json_each(?) cross join filter_rules
        on host = ? and path_prefix = value""",
        (json.dumps(list_path_prefixes(path)), host),
    ).fetchall()
