"""A task's activity periods. The in-memory tasks and the projections share these rules."""

from collections.abc import Iterable
from typing import NamedTuple

from berrypick.protocol.capture import PageOpened, PageViewed, VisitAttended, VisitOpened
from berrypick.protocol.fields import Event
from berrypick.protocol.video import Played

IDLE_SECONDS = 30 * 60

ActivityEvent = PageOpened | PageViewed | VisitOpened | VisitAttended | Played


class Period(NamedTuple):
    """An interval of Unix time with no idle gap longer than `IDLE_SECONDS`."""

    start: float
    end: float


def apply_activity(
    periods: list[Period], event: ActivityEvent, previous_seconds: float = 0
) -> list[Period]:
    """Return a task's sorted `periods` after `event`, without modifying the argument.

    Only a new page starts a period. Other events extend one that has not timed out, so a click
    on an old tab changes nothing. `previous_seconds` is the highest attended time reported so far
    for the same page (`PageViewed`) or hop (`VisitAttended`).
    """
    match event:
        case PageViewed() if event.attended > previous_seconds:
            start = event.at
        case PageOpened():
            return _coalesce_periods([*periods, Period(event.at, event.at)])
        case VisitAttended() if event.seconds > previous_seconds:
            start = event.at - (event.seconds - previous_seconds)
        case VisitOpened():
            start = event.at
        case Played():
            start = event.at - event.seconds
        case _:
            return periods
    for period in periods:
        if event.at > period.end and start - period.end <= IDLE_SECONDS:
            extended = Period(period.start, event.at)
            return [extended] if len(periods) == 1 else _coalesce_periods([*periods, extended])
    return periods


def _coalesce_periods(periods: list[Period]) -> list[Period]:
    coalesced: list[Period] = []
    for period in sorted(periods):
        if coalesced and period.start - coalesced[-1].end <= IDLE_SECONDS:
            coalesced[-1] = Period(coalesced[-1].start, max(coalesced[-1].end, period.end))
        else:
            coalesced.append(period)
    return coalesced


def compute_periods(events: Iterable[Event]) -> list[Period]:
    """Return the periods of a task, given the events of its pages in log order."""
    periods: list[Period] = []
    totals: dict[tuple[str, str | None, int], float] = {}
    for event in events:
        if isinstance(event, PageViewed | VisitAttended):
            key, seconds = (
                ((event.page, event.visit, event.hop), event.seconds)
                if isinstance(event, VisitAttended)
                else ((event.page, None, 0), event.attended)
            )
            previous_seconds = totals.get(key, 0)
            totals[key] = max(previous_seconds, seconds)
            periods = apply_activity(periods, event, previous_seconds)
        elif isinstance(event, ActivityEvent):
            periods = apply_activity(periods, event)
    return periods


def sum_active_seconds(periods: Iterable[Period]) -> float:
    """Return a task's duration, which excludes the gaps between its periods."""
    return sum(period.end - period.start for period in periods)
