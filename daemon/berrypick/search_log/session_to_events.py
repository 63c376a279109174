"""Converts a search-log session to the events that a browser would have sent."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from berrypick.durations import DAY
from berrypick.protocol.actions import Note, Noted
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitAttended, VisitOpened
from berrypick.protocol.fields import (
    MAX_QUERY,
    MAX_RANK,
    MAX_TEXT,
    MAX_TIMESTAMP,
    MAX_TITLE,
    MAX_URL,
    PageEvent,
)
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.messages import ClientEvent
from berrypick.search_log.format import Click, Interaction, LoggedResult, Session
from berrypick.text.terms import casefold_text

# Used where the log omits `t` or `start`.
_DEFAULT_ACTION_GAP_SECONDS = 10
_DEFAULT_SESSION_GAP_SECONDS = DAY
# A `t` this large (31 years) is a Unix time, not an offset from `start`.
MIN_UNIX_TIME = 10**9
UNKNOWN_SITE = "unknown"
_TIE_BREAK_ORDER: dict[type, int] = {PageOpened: -4, Noted: -3, ListRead: -2, VisitOpened: -1}


def sort_events(events: Iterable[ClientEvent], page_ids: Iterable[str]) -> list[ClientEvent]:
    """Sort by time, then by the order of `page_ids`, then causes before their effects."""
    page_indexes = {page_id: index for index, page_id in enumerate(page_ids)}
    return sorted(
        events,
        key=lambda event: (
            event.at,
            page_indexes.get(get_page_id(event) or "", -1),
            _TIE_BREAK_ORDER.get(type(event), 0),
        ),
    )


def get_page_id(event: ClientEvent) -> str | None:
    return event.page if isinstance(event, PageEvent) else None


def _clamp_seconds(seconds: float, minimum: float = 0) -> float:
    return min(seconds, MAX_TIMESTAMP) if seconds > minimum else minimum


def _resolve_time(start: float, t: float) -> float:
    return t if t >= MIN_UNIX_TIME else start + t


def iterate_times(session: Session) -> Iterator[float]:
    """Yield every `t` and `list_t` in `session`."""
    for interaction in session.interactions:
        times = (
            interaction.t,
            interaction.list_t,
            *(click.t for click in interaction.clicks or ()),
        )
        yield from (t for t in times if t is not None)


def get_start_time(session: Session) -> float | None:
    """Return `start`, or else the session's earliest Unix time, or None if it has neither."""
    if session.start is not None:
        return session.start
    unix_times = [t for t in iterate_times(session) if MIN_UNIX_TIME <= t <= MAX_TIMESTAMP]
    return min((*unix_times, *(event.at for event in session.log_events or ())), default=None)


def _resolve_ranks(results: list[LoggedResult]) -> list[int]:
    """Return the logged ranks if they strictly increase, or else positions from 1."""
    logged_ranks = [result.rank or 0 for result in results]
    is_increasing = all(a < b for a, b in pairwise([0, *logged_ranks, MAX_RANK + 1]))
    return logged_ranks if is_increasing else list(range(1, len(results) + 1))


def _find_clicked_result(
    click: Click, interaction: Interaction, results: list[Result]
) -> Result | None:
    pairs = list(zip(interaction.results or [], results, strict=True))
    by_rank = (result for logged, result in pairs if click.rank == (logged.rank or result.rank))
    by_url = (result for logged, result in pairs if click.url and click.url == logged.url)
    return next(by_rank, None) or next(by_url, None)


class SessionConverter:
    """Converts one user's sessions, in order.

    A session with no time starts `session_interval` seconds after the previous one, or after
    `origin`, but the interval never extends past `latest_start`.
    """

    def __init__(
        self,
        origin: float = 0,
        session_interval: float = _DEFAULT_SESSION_GAP_SECONDS,
        latest_start: float = MAX_TIMESTAMP,
    ) -> None:
        self.end_time = float(origin)
        self._session_interval, self._latest_start = session_interval, latest_start

    def convert_session(self, session: Session) -> tuple[list[ClientEvent], list[str]]:
        """Return the events of `session` in time order, and each interaction's page id."""
        if (start := get_start_time(session)) is None:
            start = max(
                self.end_time, min(self.end_time + self._session_interval, self._latest_start)
            )
        log_events = session.log_events or []
        attended_visit_ids = {
            event.visit for event in log_events if isinstance(event, VisitAttended)
        }
        events: list[ClientEvent] = []
        opened_at: dict[str, float] = {}
        page_ids: list[str] = []
        at = latest = start
        for index, interaction in enumerate(session.interactions):
            default_time = latest + _DEFAULT_ACTION_GAP_SECONDS if index else start
            event_time = (
                default_time if interaction.t is None else _resolve_time(start, interaction.t)
            )
            at = _clamp_seconds(event_time, min(at, MAX_TIMESTAMP))
            identity = (
                str(session.id),
                session.user,
                session.site,
                index,
                interaction.t,
                interaction.query,
            )
            page_ids.append(
                page_id := interaction.page_id or create_stable_id(session.start or 0, *identity)
            )
            opened_at.setdefault(page_id, at)
            list_event = _make_list_event(
                interaction,
                page_id,
                _clamp_seconds(_resolve_time(start, interaction.list_t or 0), at),
            )
            page_events = [
                *_make_page_events(session, interaction, page_id, at),
                list_event,
                *_make_visit_events(interaction, list_event, start, at, attended_visit_ids),
            ]
            latest = max(event.at for event in page_events)
            events += page_events
        for event in log_events:
            at = max(event.at, opened_at.get(get_page_id(event) or "", 0))
            events.append(replace(event, at=at, seq=0))
        events = sort_events(events, page_ids)
        self.end_time = events[-1].at if events else self.end_time
        return events, page_ids


def _make_page_events(
    session: Session, interaction: Interaction, page_id: str, at: float
) -> Iterator[ClientEvent]:
    site = interaction.site or session.site or ""
    # An exported page has its exact site id. Other logs may write "Google" for "google".
    site = site if interaction.page_id else casefold_text(site)
    yield PageOpened(
        at=at,
        page=page_id,
        site=(site or UNKNOWN_SITE)[:255],
        surface=interaction.surface or "search",
        query=(interaction.query or "")[:MAX_QUERY] or None,
        url=interaction.page_url,
        page_number=interaction.page_number or 1,
        source=interaction.source_id,
    )
    if session.note:
        note = Note(what=session.note[:MAX_TEXT]) if isinstance(session.note, str) else session.note
        yield Noted(at=at, page=page_id, note=note)


def _make_list_event(interaction: Interaction, page_id: str, at: float) -> ListRead:
    results = [
        Result(
            rank=rank,
            url=(result.url or "")[:MAX_URL],
            title=(result.title or "")[:MAX_TITLE],
            snippet=(result.snippet or "")[:MAX_TEXT],
            host_only=bool(result.host_only),
            video=result.video,
        )
        for rank, result in zip(
            _resolve_ranks(interaction.results or []), interaction.results or [], strict=True
        )
    ]
    status = interaction.list_status or ("results" if results else None)
    return ListRead(
        at=at,
        page=page_id,
        status=status,
        results=results,
        signals=interaction.signals or [],
        reader=interaction.reader or "rules",
    )


def _make_visit_events(
    interaction: Interaction,
    list_event: ListRead,
    start: float,
    at: float,
    attended_visit_ids: set[str],
) -> Iterator[ClientEvent]:
    """Yield each click's events. `dwell` is ignored for the visits in `attended_visit_ids`."""
    page_id, returned_at = list_event.page, at
    for index, click in enumerate(interaction.clicks or []):
        default_time = returned_at + _DEFAULT_ACTION_GAP_SECONDS
        opened_at = default_time if click.t is None else _resolve_time(start, click.t)
        returned_at = opened_at = _clamp_seconds(opened_at, at)
        # An exported click is complete: one with no rank was on a result that Berrypick added.
        is_complete = click.visit_id or click.block
        result = (
            None if is_complete else _find_clicked_result(click, interaction, list_event.results)
        )
        rank = result.rank if result else click.rank
        visit_id = click.visit_id or f"{page_id[:59]}-{index}"
        yield VisitOpened(
            at=opened_at,
            page=page_id,
            visit=visit_id,
            url=(click.url or (result.url if result else ""))[:MAX_URL],
            rank=rank if rank and 0 < rank <= MAX_RANK else None,
            title=(click.title or (result.title if result else ""))[:MAX_TITLE],
            how=click.opened_with or "click",
            block=click.block,
            host_only=bool(click.host_only),
        )
        if click.dwell is not None and visit_id not in attended_visit_ids:
            dwell = _clamp_seconds(click.dwell)
            returned_at = _clamp_seconds(opened_at + dwell)
            yield VisitAttended(
                at=returned_at, page=page_id, visit=visit_id, seconds=dwell, left=True
            )
