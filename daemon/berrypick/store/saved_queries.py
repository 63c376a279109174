"""Saved queries on the log, and the Datasette metadata that lists them."""

from berrypick.store.database import Connection

# (title, SQL) by name. Datasette shows a form field for each `:parameter`.
SAVED_QUERIES = {
    "recent_tasks": (
        "The latest tasks",
        """select datetime(started_at, 'unixepoch', 'localtime') as started, name, intent,
    (select count(*) from pages where task_id = t.id) as pages,
    round(active_seconds / 60) as minutes, id
from tasks t order by started_at desc limit 100""",
    ),
    "task_trail": (
        "One task's queries, and what was opened from each",
        """select datetime(p.opened_at, 'unixepoch', 'localtime') as searched, query,
    engine_rank, title, url, v.attended_seconds
from pages p left join visits v on v.page_id = p.id
where task_id = :task order by p.opened_at, v.opened_at""",
    ),
    "find_visits": (
        "Opened results with a text in their query, title or address",
        """select datetime(v.opened_at, 'unixepoch', 'localtime') as opened, query, title, url
from visits v join pages p on p.id = v.page_id
where instr(lower(coalesce(query, '') || ' ' || title || ' ' || url), lower(:text))
order by v.opened_at desc""",
    ),
    "habits": (
        "The same choice for the same query, in several tasks",
        """select query, url, count(distinct task_id) as tasks
from visits v join pages p on p.id = v.page_id where query is not null
group by query, url having tasks > 1 order by tasks desc""",
    ),
    "sites_read": (
        "Sites by the time spent reading them",
        """select host, count(*) as visits, round(total(attended_seconds) / 60, 1) as minutes
from visits group by host order by minutes desc""",
    ),
    "intents_by_week": (
        "Tasks of each intent, week by week",
        """select strftime('%Y-%W', started_at, 'unixepoch', 'localtime') as week, intent,
    count(*) as tasks
from tasks group by week, intent order by week desc, tasks desc""",
    ),
    "moves": (
        "Results that were drawn away from the site's rank",
        """select query, engine_rank, shown_rank, title, url
from results r join pages p on p.id = r.page_id
where p.id in (select page_id from advice) and shown_rank != engine_rank
order by opened_at desc, shown_rank""",
    ),
    "channels_watched": (
        "YouTube channels by the days on which they were watched",
        "select name, days, watches, subscribed from channels order by days desc, watches desc",
    ),
}


def build_datasette_metadata(db: Connection, name: str) -> dict[str, object]:
    """Return Datasette metadata for database `name`, hiding every table except `events`."""
    tables = db.execute("select name from sqlite_schema where type = 'table' and name != 'events'")
    database_metadata = {
        "tables": {table: {"hidden": True} for (table,) in tables},
        "queries": {
            key: {"title": title, "sql": sql} for key, (title, sql) in SAVED_QUERIES.items()
        },
    }
    return {
        "title": "Berrypick",
        "description": "Your searches, and what you opened. Times are seconds of Unix time.",
        "databases": {name: database_metadata},
    }
