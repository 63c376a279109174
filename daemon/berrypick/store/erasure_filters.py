"""Selects the filter rules that an erasure deletes. Like site preferences, they name sites."""

from collections.abc import Iterable
from typing import Any

from berrypick.store.database import Connection
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.filter_lists import create_revision
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher

Row = tuple[Any, ...]


class FilterErasure:
    def __init__(self, scope: ForgetScope) -> None:
        self._everything = scope.everything
        self._matcher = (
            PhraseMatcher(scope.texts, inside_words=scope.inside_words)
            if scope.texts
            else HostMatcher(scope.hosts)
        )
        self._is_applicable = bool(scope.everything or scope.texts or scope.hosts)
        self._erased_names: set[str] = set()
        self.erased_rule_keys: set[tuple[str, int]] = set()

    def _matches_text(self, text: str) -> bool:
        # A regular expression escapes the dots of a host.
        forms = {text, text.replace("\\", "")}
        return self._everything or any(map(self._matcher.matches, forms))

    def scan_rules(self, db: Connection) -> None:
        """Select the matching rules, and all rules of a list whose name matches."""
        if self._is_applicable:
            names = db.execute("select name from filter_lists")
            self._erased_names = {name for (name,) in names if self._matches_text(name)}
            self.erased_rule_keys = {
                (name, line)
                for name, line, text in db.execute("select list, line, text from filter_rules")
                if name in self._erased_names or self._matches_text(text)
            }

    def select_kept_rows(self, table: str, rows: Iterable[Row]) -> Iterable[Row]:
        if table == "filter_rules":
            return (row for row in rows if row[:2] not in self.erased_rule_keys)
        if table == "filter_lists":
            kept_rows = (row for row in rows if row[0] not in self._erased_names)
            return ((name, imported_at, create_revision()) for name, imported_at, _ in kept_rows)
        return rows
