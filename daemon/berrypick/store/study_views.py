"""The merged study's views for analysis: one row per trial, and one per task outside trials."""

import re
from typing import NamedTuple

from berrypick.protocol.capture import VERTICALS
from berrypick.store.database import Connection

SCORE_PREFIX = "score_"
# Bundles are untrusted, and SQLite allows 2,000 columns.
_MAX_QUESTION_COUNT = 500
_QUESTION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")


class MeasureColumn(NamedTuple):
    """`aggregate` is SQL over the rows of `_PAGE_ROWS`. Null unless `part` is collected."""

    aggregate: str
    sqlite_type: str = "real"
    part: str | None = None
    default: str = "null"


MEASURE_COLUMNS = {
    "pages": MeasureColumn("count(*)", "integer", default="0"),
    "queries": MeasureColumn("sum(is_query)", "integer", default="0"),
    "clicks": MeasureColumn("sum(clicks)", "integer", "visits", "0"),
    "dwell_seconds": MeasureColumn("total(dwell)", "real", "visits", "0.0"),
    "clicked_list_share": MeasureColumn(
        "avg(iif(status = 'results' and not is_vertical, clicks is not null, null))", part="visits"
    ),
    "first_click_rank": MeasureColumn("avg(iif(is_vertical, null, first_rank))"),
    "first_click_seconds": MeasureColumn("avg(iif(first_delay >= 0, min(first_delay, 300), null))"),
    "long_visit_share": MeasureColumn("total(long_visits) / sum(timed_visits)"),
    "watched_share": MeasureColumn("total(watches) / sum(plays)"),
    "scroll_depth": MeasureColumn("avg(scroll_depth)"),
    "ai_answer_seconds": MeasureColumn("total(ai_answer_seconds)", "real", "blocks", "0.0"),
    "citation_clicks": MeasureColumn("sum(citation_clicks)", "integer", "blocks", "0"),
    "card_showings": MeasureColumn("sum(has_card)", "integer", "visits", "0"),
    "card_clicks": MeasureColumn("sum(card_clicks)", "integer", "visits", "0"),
    "addition_showings": MeasureColumn("sum(offered)", "integer", "visits", "0"),
    "addition_clicks": MeasureColumn("sum(addition_clicks)", "integer", "visits", "0"),
    "next_query_showings": MeasureColumn("sum(next_queries_shown)", "integer", default="0"),
    "next_query_clicks": MeasureColumn("sum(from_next_query)", "integer", default="0"),
}

# With a single min(), SQLite takes `first_rank` from the row that has the minimum.
_PAGE_ROWS = f"""select p.participant, trial, task_id, status, scroll_depth, ai_answer_seconds,
        next_queries_shown, from_next_query, has_card, card_clicks, offered, addition_clicks,
        citation_clicks, surface in {VERTICALS} as is_vertical,
        page_number = 1 and query_terms is not null and surface not in {VERTICALS} as is_query,
        clicks, dwell, long_visits,
        timed_visits, first_rank, first_at - opened_at as first_delay, plays, watches
    from pages p
    left join (select participant, page_id, count(*) as clicks, sum(attended_seconds) as dwell,
        sum(attended_seconds >= 30) as long_visits, count(attended_seconds) as timed_visits,
        sum(how = 'history') as card_clicks, sum(how = 'offer') as addition_clicks,
        sum(block = 'ai_overview') as citation_clicks,
        min(opened_at) as first_at, shown_rank as first_rank from visits group by 1, 2) v
        on v.participant = p.participant and v.page_id = p.id
    left join (select participant, page_id, count(*) as plays, sum(watched) as watches
        from plays group by 1, 2) w on w.participant = p.participant and w.page_id = p.id
    left join (select participant, page_id, max(shown_at is not null) as has_card
        from history_card_entries group by 1, 2) c
        on c.participant = p.participant and c.page_id = p.id
    left join (select participant, page_id, max(offered) as offered from advice group by 1, 2) o
        on o.participant = p.participant and o.page_id = p.id"""
# Format 1 bundles do not say what was collected.
_IS_COLLECTED = """coalesce(instr(participants.collect, '"{0}"'),
    '{0}' = 'visits' and exists (select 1 from visits))"""


class _UnitView(NamedTuple):
    """`rows` selects the units. `key` names a unit in `rows`, `pages` and `answers`."""

    key: str
    rows: str


_VIEWS = {
    "trial_measures": _UnitView(
        "trial",
        """select participant, trial, task, condition, intent, started_at,
        ended_at - started_at as seconds from trials""",
    ),
    "task_measures": _UnitView(
        "task_id",
        """select participant, id as task_id, condition, intent, started_at,
        coalesce(active_seconds, ended_at - started_at) as seconds
        from tasks where trial is null""",
    ),
}


def _get_answer_columns(db: Connection) -> dict[str, str]:
    """Map the name of each answer column to its SQL aggregate over `answers`."""
    rows = db.execute(
        """select question, max(kind in ('satisfaction', 'usefulness', 'scale')) from answers
        group by 1 order by 1 limit ?""",
        (_MAX_QUESTION_COUNT,),
    )
    columns: dict[str, str] = {}
    for question, is_scored in rows.fetchall():
        name, source = (SCORE_PREFIX, "score") if is_scored else ("answer_", "value")
        name += question
        # Column names ignore case, and question ids do not.
        while name.lower() in map(str.lower, columns):
            name += "_"
        if _QUESTION_ID.fullmatch(question):
            columns[name] = f"max(iif(question = '{question}', {source}, null))"
    return columns


def _build_select(view: _UnitView, answer_columns: dict[str, str]) -> str:
    selected = ["units.*"]
    for name, column in MEASURE_COLUMNS.items():
        value = f"coalesce(m.{name}, {column.default})"
        if column.part:
            value = f"iif({_IS_COLLECTED.format(column.part)}, {value}, null)"
        selected.append(f"{value} as {name}")
    selected += [f'coalesce(a."{name}", s."{name}") as "{name}"' for name in answer_columns]
    measures = "".join(f", {c.aggregate} as {name}" for name, c in MEASURE_COLUMNS.items())
    answers = "".join(f', {aggregate} as "{name}"' for name, aggregate in answer_columns.items())
    unit = f"participant, {view.key}"
    return f"""select {", ".join(selected)} from ({view.rows}) units
        join participants using (participant)
        left join (select {unit}{measures} from ({_PAGE_ROWS}) group by 1, 2) m using ({unit})
        left join (select {unit}{answers} from answers group by 1, 2) a using ({unit})
        left join (select participant{answers} from answers
            where trial is null and task_id is null group by 1) s using (participant)"""


def replace_measure_views(db: Connection) -> None:
    """Create the views, with a column for each question that has been answered or skipped."""
    answer_columns = _get_answer_columns(db)
    for name, view in _VIEWS.items():
        db.execute(f"drop view if exists {name}")
        db.execute(f"create view {name} as {_build_select(view, answer_columns)}")
