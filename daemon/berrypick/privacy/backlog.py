"""Turns an erasure's scope into a rule for the backlogs of disconnected browsers."""

import time
from math import inf

from msgspec.structs import replace

from berrypick.backlog.digests import Hasher
from berrypick.backlog.rules import BacklogRule
from berrypick.config.home import Home
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.log import get_task_pages
from berrypick.store.read_only import open_snapshot
from berrypick.text.terms import get_query_key


def block_forgotten(home: Home, scope: ForgetScope) -> None:
    """Reject events in `scope` that were captured before now and arrive later.

    Call it before erasing: a task's pages are read from the database.
    """
    with home.create().update_backlog_rules() as state:
        now, hasher = time.time(), Hasher(state.key)
        rule = BacklogRule(
            since=scope.since or 0,
            until=min(inf if scope.until is None else scope.until, now),
            created_at=now,
            is_erasure=True,
            matches_all=scope.everything or scope.has_time_range,
            includes_actions=scope.everything,
            site_ids=hasher.hash_values(scope.site_ids),
            hosts=hasher.hash_hosts(scope.hosts),
            phrases=hasher.hash_phrases(scope.texts, inside_words=scope.inside_words),
        )
        if scope.everything:
            state.rules.clear()
        if scope.tasks:
            state.rules += _build_task_rules(home, scope.tasks, rule, hasher)
        else:
            state.rules.append(rule)


def _build_task_rules(
    home: Home, task_ids: tuple[str, ...], template: BacklogRule, hasher: Hasher
) -> list[BacklogRule]:
    """Return one rule per task, matching its queries and its pages' descendants from its start."""
    with open_snapshot(home.database_path) as db:
        tasks = [get_task_pages(db, task_id) for task_id in task_ids]
    return [
        replace(
            template,
            since=min(opened_at for _, opened_at, _ in pages),
            page_ids=hasher.hash_values(page_id for page_id, _, _ in pages),
            query_keys=hasher.hash_values(get_query_key(query) for _, _, query in pages if query),
        )
        for pages in tasks
        if pages
    ]
