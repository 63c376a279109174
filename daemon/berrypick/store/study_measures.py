"""Reads the measures of a study report from the merged database."""

from typing import NamedTuple

from berrypick.store.database import Connection
from berrypick.store.study import Row
from berrypick.store.study_views import SCORE_PREFIX

_JOIN_PAGE = "x join pages p on p.participant = x.participant and p.id = x.page_id"
# The report's name for each column of `trial_measures` and `task_measures` that it compares.
_MEASURE_NAMES = {
    "clicked_list_share": "Lists with a click",
    "first_click_rank": "Rank of first click",
    "first_click_seconds": "Seconds to first click",
    "long_visit_share": "Visits of 30 s or more",
    "watched_share": "Plays that were watched",
    "scroll_depth": "Scroll depth",
    "queries": "Queries a task",
    "clicks": "Clicks a task",
    "dwell_seconds": "Seconds of dwell a task",
    "seconds": "Seconds a task",
    "ai_answer_seconds": "Seconds of AI answers on screen a task",
    "citation_clicks": "Citations opened a task",
}
# These are compared only if some value is not zero, since many sites have no AI answers.
_OPTIONAL_MEASURES = ("ai_answer_seconds", "citation_clicks")

MeansByCondition = dict[str, dict[str, float]]


class Observation(NamedTuple):
    """A measure's value in one task. `task` (its id) and `trial` are None unless it is assigned."""

    participant: str
    condition: str
    value: float
    task: str | None = None
    trial: int | None = None


class DataQuality(NamedTuple):
    participant: str
    conditions: str
    pages: int
    active_days: int
    longest_gap_hours: float
    unreadable: int
    clock_jumps: int
    paused_hours: float
    left_out: int
    withdrawn: int


def get_study_level_questions(db: Connection) -> list[str]:
    """Return the ids of the questions that were never asked about a task."""
    rows = db.execute(
        "select question from answers group by 1 having count(trial) + count(task_id) = 0"
    )
    return [question for (question,) in rows]


def extract_observations(
    rows: list[Row], skipped_questions: list[str]
) -> dict[str, list[Observation]]:
    """Return the non-null values in `rows` of a measures view, by the name of the measure."""
    names = _MEASURE_NAMES | {
        column: f"Answer: {question}"
        for column in (rows[0] if rows else ())
        if column.startswith(SCORE_PREFIX)
        and (question := column.removeprefix(SCORE_PREFIX)) not in skipped_questions
    }
    measures = {
        name: [
            Observation(r["participant"], r["condition"], r[column], r.get("task"), r.get("trial"))
            for r in rows
            if r[column] is not None
        ]
        for column, name in names.items()
        if column not in _OPTIONAL_MEASURES or any(row[column] for row in rows)
    }
    return {name: observations for name, observations in measures.items() if observations}


def compute_interleaving_wins(db: Connection) -> MeansByCondition:
    """Return each participant's fraction of untied interleaved lists that our ranking won."""
    means: MeansByCondition = {}
    for participant, condition, mean in db.execute(
        f"""select p.participant, condition, avg(our_clicks > site_clicks) from advice {_JOIN_PAGE}
        where interleaved and our_clicks != site_clicks and condition is not null group by 1, 2"""
    ):
        means.setdefault(condition, {})[participant] = mean
    return means


def count_answers(db: Connection) -> list[tuple[str, str, int, int]]:
    """Return (question, answer, answer count, participant count). Free text is one answer."""
    return db.execute(
        """select question, case when value is null then '(skipped)'
            when kind in ('need', 'text') then '(written)' else value end as given,
        count(*), count(distinct participant) from answers group by 1, 2"""
    ).fetchall()


def assess_data_quality(db: Connection) -> list[DataQuality]:
    """Return a row per participant. Gaps include those after consent and before the end."""
    rows = db.execute(
        """with moments as (select participant, opened_at as at from pages
            union all select participant, consented_at from participants
            union all select participant, ended_at from participants),
        gaps as (select participant, max(gap) as longest from (select participant,
            at - lag(at) over (partition by participant order by at) as gap from moments)
            group by participant),
        counts as (select participant, count(*) as pages, sum(status = 'unreadable') as unreadable,
            count(distinct cast(opened_at / 86400 as integer)) as days
            from pages group by participant)
        select participant, (select group_concat(value, ', ') from json_each(conditions)),
            ifnull(pages, 0), ifnull(days, 0), longest / 3600.0, ifnull(unreadable, 0), clock_jumps,
            paused_seconds / 3600.0, left_out, withdrawn
        from participants join gaps using (participant) left join counts using (participant)
        order by participant"""
    )
    return [DataQuality(*row) for row in rows]
