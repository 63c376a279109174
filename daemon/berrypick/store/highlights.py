"""Bounded queries for what the dashboard shows first: threads to resume, and usual results."""

from typing import NamedTuple

from berrypick.store.database import Connection

_MAX_RECENT_TASKS = 300
_MAX_HABIT_TASKS = 5000
_MIN_THREAD_QUERIES = 3


class UsualResult(NamedTuple):
    """`url` was opened from `query` in `task_count` tasks."""

    query: str
    url: str
    title: str
    task_count: int


def get_resumable_threads(db: Connection, since: float, limit: int) -> list[str]:
    """Return the ids of `limit` threads active after `since` (Unix time), newest first.

    A thread qualifies by a note, a kept page, or several queries that were no lookup or habit.
    """
    rows = db.execute(
        """with recent as materialized (
            select id, thread_id, ended_at, intent from derived_tasks where ended_at >= :since
            order by ended_at desc limit :max_tasks),
        threads as (select thread_id, intent, max(ended_at) as at from recent
            group by thread_id order by at desc)
        select thread_id from threads t where intent is not 'repeat' and (
            select count(distinct p.query_key) >= :min_queries and t.intent is not 'lookup'
                or max(exists (select 1 from events e
                    where e.page_id = p.id and e.type in ('note', 'keep')))
            from recent r cross join derived_pages p on p.task_id = r.id
            where r.thread_id = t.thread_id and p.query is not null)
        order by at desc limit :limit""",
        {
            "since": since,
            "max_tasks": _MAX_RECENT_TASKS,
            "min_queries": _MIN_THREAD_QUERIES,
            "limit": limit,
        },
    )
    return [thread_id for (thread_id,) in rows]


def get_usual_results(db: Connection, limit: int) -> list[UsualResult]:
    """Return the pages opened in several tasks, and in most of those with a click on that query."""
    rows = db.execute(
        """with clicks as materialized (
            select t.id as task_id, p.query, p.query_key, v.url, v.url_key, v.title, v.opened_at
            from (select id from derived_tasks order by ended_at desc limit ?) t
            cross join derived_pages p on p.task_id = t.id
            cross join derived_visits v on v.page_id = p.id where p.query is not null),
        totals as (select query_key, count(distinct task_id) as total from clicks group by 1),
        pairs as (select query, query_key, url, url_key, title, max(opened_at),
                count(distinct task_id) as task_count
            from clicks group by query_key, url_key having task_count > 1)
        select query, url, title, max(task_count) as best from pairs join totals using (query_key)
        where 2 * task_count > total group by url_key order by best desc, url limit ?""",
        (_MAX_HABIT_TASKS, limit),
    )
    return list(map(UsualResult._make, rows))


def has_history(db: Connection) -> bool:
    query = "select exists (select 1 from derived_pages) or exists (select 1 from derived_plays)"
    return bool(db.execute(query).fetchone()[0])


def count_texts(db: Connection) -> int:
    return int(db.execute("select count(*) from derived_texts").fetchone()[0])
