"""Projects exposure. Reports are running totals, so a run of them updates each page only once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice

from berrypick.protocol.capture import PageViewed
from berrypick.store.database import Connection
from berrypick.store.projections import register_run_projection
from berrypick.store.task_activity import record_view_activity


def _update_seen_seconds(db: Connection, page_id: str, reports: list[PageViewed]) -> None:
    maximums = dict(reports[-1].seen)
    for report in reports[:-1]:
        for rank, seconds in report.seen.items():
            if seconds > maximums.get(rank, 0):
                maximums[rank] = seconds
    seen = iter(sorted(maximums.items()))
    # One range update of ten rows takes half as long as ten lookups.
    while batch := list(islice(seen, 10)):
        db.execute(
            f"""update derived_results set seen_seconds = max(seen_seconds,
                case engine_rank {"when ? then ? " * len(batch)} else 0 end)
            where page_id = ? and engine_rank between ? and ?""",
            (*chain(*batch), page_id, batch[0][0], batch[-1][0]),
        )


@register_run_projection(PageViewed)
def _update_exposure(db: Connection, events: Sequence[PageViewed]) -> None:
    record_view_activity(db, events)
    reports_by_page = defaultdict(list)
    for event in events:
        reports_by_page[event.page].append(event)
    for page_id, reports in reports_by_page.items():
        db.execute(
            """update derived_pages set scroll_depth = max(scroll_depth, ?1),
            attended_seconds = max(attended_seconds, ?2), cards_passed = max(cards_passed, ?3),
            ai_answer_seconds = max(ai_answer_seconds, ?4) where id = ?5""",
            (
                max([report.scroll_depth for report in reports]),
                max([report.attended for report in reports]),
                max([report.cards_passed for report in reports]),
                max([report.ai_answer_seconds for report in reports]),
                page_id,
            ),
        )
        _update_seen_seconds(db, page_id, reports)
