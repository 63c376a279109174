"""Applies an event to its in-memory page.

`store.projections` reduces the same events in SQL. tests/tasks/test_reduction.py compares the two.
"""

from itertools import repeat
from operator import ge

from msgspec.structs import replace

from berrypick.activity_periods import ActivityEvent, apply_activity
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import (
    ListRead,
    ListShown,
    PageViewed,
    SuggestionsRead,
    VisitAttended,
    VisitLanded,
    VisitOpened,
)
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import Event
from berrypick.protocol.video import Dismissed, Played, Previewed
from berrypick.tasks.model import Page, Visit


def _record_activity(page: Page, event: ActivityEvent, previous_seconds: float = 0) -> None:
    page.task.periods = apply_activity(page.task.periods, event, previous_seconds)


def _includes_totals(event: PageViewed, previous: PageViewed) -> bool:
    """Whether no total of `previous` is higher, as is usual."""
    return (
        event.attended >= previous.attended
        and event.ai_answer_seconds >= previous.ai_answer_seconds
        and event.scroll_depth >= previous.scroll_depth
        and event.cards_passed >= previous.cards_passed
        and all(map(ge, map(event.seen.get, previous.seen, repeat(-1)), previous.seen.values()))
    )


def _merge_view_totals(previous: PageViewed, event: PageViewed) -> PageViewed:
    """Return the maximum of each running total, since reports can arrive out of order."""
    if _includes_totals(event, previous):
        return event
    seen = {rank: max(seconds, previous.seen.get(rank, 0)) for rank, seconds in event.seen.items()}
    return replace(
        event,
        scroll_depth=max(previous.scroll_depth, event.scroll_depth),
        attended=max(previous.attended, event.attended),
        cards_passed=max(previous.cards_passed, event.cards_passed),
        seen=previous.seen | seen,
        ai_answer_seconds=max(previous.ai_answer_seconds, event.ai_answer_seconds),
    )


def apply_view_totals(event: PageViewed, *copies: Page) -> None:
    """Apply `event` to `copies` of one page, whose totals are equal, merging them only once."""
    previous = copies[0].viewed
    previous_seconds = previous.attended if previous else 0
    merged = _merge_view_totals(previous, event) if previous else event
    for page in copies:
        page.task.periods = apply_activity(page.task.periods, event, previous_seconds)
        page.viewed = merged


def apply_event(page: Page, event: Event) -> None:
    match event:
        case PageViewed():
            apply_view_totals(event, page)
        case VisitAttended() if visit := page.visits.get(event.visit):
            previous_seconds = visit.seconds.get(event.hop, 0)
            _record_activity(page, event, previous_seconds)
            visit.seconds[event.hop] = max(previous_seconds, event.seconds)
            if not event.hop and event.scroll_depth is not None:
                visit.scroll_depth = max(visit.scroll_depth or 0, event.scroll_depth)
            visit.left = event.left
        case ListRead():
            page.results.update((result.rank, result) for result in event.results)
            page.signals.update(event.signals)
            page.is_structural |= event.reader != "rules"
        case SuggestionsRead():
            page.suggestions += [item for item in event.suggestions if item not in page.suggestions]
        case ListShown():
            page.shown_ranks.update(zip(event.order, sorted(event.order), strict=True))
        case VisitOpened():
            page.visits.setdefault(event.visit, Visit(event, event.url))
            _record_activity(page, event)
        case VisitLanded() if visit := page.visits.get(event.visit):
            result = page.results.get(visit.opened.rank or 0)
            if event.hop:
                visit.left = False
            elif visit.opened.host_only or (result and result.host_only):
                visit.url = event.url
        case Played():
            if event.media_seconds >= page.plays.get(event.play, event).media_seconds:
                page.plays[event.play] = event
            if page.first_play_at is None:
                page.first_play_at = event.at - event.seconds - event.background_seconds
            _record_activity(page, event)
        case Previewed():
            page.previews[event.video] = event.seconds
        case Dismissed():
            page.dismissed.add(event.video)
        case Corrected():
            page.task.correction = event.intent
        case Noted():
            page.task.note = None if event.note == Note() else event.note
        case Renamed():
            page.task.name = event.name
        case Kept(kept=True):
            page.task.kept[event.url] = event
        case Kept():
            page.task.kept.pop(event.url, None)
        case Verdict():
            page.task.verdict = event
        case Advice():
            page.advice = event
