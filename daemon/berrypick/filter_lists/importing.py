"""Imports and removes whole lists, for the command line and the dashboard."""

import time
from contextlib import closing

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.store.database import open_database
from berrypick.store.filter_lists import FilterRule, delete_filter_list, replace_filter_list

MAX_LIST_BYTES = 32 * 1024 * 1024
_MAX_NAME_LENGTH = 100


def import_filter_list(home: Home, name: str, text: str) -> list[FilterRule]:
    """Store `text` as the list `name`, replacing any list of that name, and return its rules."""
    # Imported here, to keep the parser and RE2 out of the start-up time of the dashboard.
    from berrypick.filter_lists.parsing import parse_filter_list

    name = name.strip()
    if not (0 < len(name) <= _MAX_NAME_LENGTH and name.isprintable()):
        raise BerrypickError(f"A list's name needs 1 to {_MAX_NAME_LENGTH} printable characters.")
    rules = parse_filter_list(text)
    if not any(rule.action for rule in rules):
        cause = f" Line {rules[0].line}: {rules[0].error}." if rules else ""
        raise BerrypickError(f"The file has no uBlacklist rule, so nothing was changed.{cause}")
    with closing(open_database(home.create().database_path)) as db:
        replace_filter_list(db, name, rules, time.time())
    return rules


def remove_filter_list(home: Home, name: str) -> None:
    with closing(open_database(home.create().database_path)) as db:
        if not delete_filter_list(db, name):
            raise BerrypickError(f"There is no filter list named {name!r}.")
