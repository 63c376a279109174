"""Converts a merged study to search-log sessions: one per task, with the participant as `user`."""

from collections.abc import Iterator

from berrypick.search_log.format import Click, Interaction, LoggedResult, Session
from berrypick.store import merged_study
from berrypick.store.database import Connection


def _load_interaction(
    db: Connection, participant: str, page: merged_study.PageRow, start: float
) -> Interaction:
    page_id, opened_at, site, query = page
    results = [
        LoggedResult(rank=rank, url=url, title=title, snippet=snippet)
        for rank, url, title, snippet in merged_study.get_page_results(db, participant, page_id)
    ]
    clicks = [
        Click(rank=rank, url=url, t=at - start, dwell=dwell)
        for rank, url, at, dwell in merged_study.get_page_visits(db, participant, page_id)
    ]
    return Interaction(t=opened_at - start, site=site, query=query, results=results, clicks=clicks)


def iterate_study_sessions(db: Connection) -> Iterator[Session]:
    for participant, task_id, pages in merged_study.group_pages_by_task(db):
        start = pages[0][1]
        interactions = [_load_interaction(db, participant, page, start) for page in pages]
        yield Session(
            id=f"{participant}-{task_id}", user=participant, start=start, interactions=interactions
        )
