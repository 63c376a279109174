"""Groups the event log into search-log sessions: the inverse of `session_to_events`."""

from collections.abc import Iterator

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitAttended, VisitOpened
from berrypick.protocol.messages import ClientEvent
from berrypick.search_log.format import Click, Interaction, LoggedResult, Session
from berrypick.search_log.session_to_events import get_page_id, sort_events
from berrypick.store.database import Connection
from berrypick.store.log import decode_event
from berrypick.store.read_only import iterate_events_by_time

_LOCAL_USER = "me"
_MAX_INTERACTIONS_PER_SESSION = 200


class _SessionBuilder:
    def __init__(self, at: float) -> None:
        self.start = int(at)
        self.end = at
        self.interactions: dict[str, Interaction] = {}
        self._clicks: dict[tuple[str, str], Click] = {}
        self._events: list[ClientEvent] = []

    def add_event(self, event: ClientEvent) -> None:
        self.end = max(self.end, event.at)
        t = _get_time_offset(event.at, self.start)
        interaction = self.interactions.get(get_page_id(event) or "")
        match event:
            case PageOpened():
                self.interactions[event.page] = _convert_page(event, t)
            case ListRead() if interaction and interaction.results is None:
                interaction.results = list(map(_convert_result, event.results))
                interaction.list_status, interaction.signals = event.status, event.signals or None
                interaction.reader = None if event.reader == "rules" else event.reader
                interaction.list_t = t if interaction.t is not None and t > interaction.t else None
            case VisitOpened() if interaction:
                click = self._clicks[event.page, event.visit] = _convert_visit(
                    event, max(t, interaction.t or 0)
                )
                interaction.clicks = [*(interaction.clicks or []), click]
            case _:
                event.seq = 0
                self._events.append(event)

    def build_session(self) -> Session:
        for event in self._events:
            if isinstance(event, VisitAttended) and not event.hop:
                click = self._clicks.get((event.page, event.visit), Click())
                click.dwell = max(click.dwell or 0.0, event.seconds)
        interactions = list(self.interactions.values())
        site = interactions[0].site if interactions else None
        for interaction in interactions:
            interaction.results = interaction.results or None
            interaction.site = None if interaction.site == site else interaction.site
            if interaction.results and interaction.list_status == "results":
                interaction.list_status = None
        return Session(
            id=next(iter(self.interactions), f"{_LOCAL_USER}-{self.start}"),
            user=_LOCAL_USER,
            start=self.start,
            site=site,
            interactions=interactions,
            log_events=sort_events(self._events, self.interactions) or None,
        )


def _get_time_offset(at: float, start: int) -> float:
    """Return `at - start` in seconds, rounded only if adding `start` still gives `at`."""
    exact = float(at - start)
    return rounded if start + (rounded := round(exact, 6)) == at else exact


def _convert_page(opened: PageOpened, t: float) -> Interaction:
    return Interaction(
        t=t,
        query=opened.query or None,
        page_id=opened.page,
        site=opened.site,
        surface=None if opened.surface == "search" else opened.surface,
        page_url=opened.url or None,
        page_number=opened.page_number if opened.page_number > 1 else None,
        source_id=opened.source,
    )


def _convert_result(result: Result) -> LoggedResult:
    return LoggedResult(
        rank=result.rank,
        url=result.url,
        title=result.title or None,
        snippet=result.snippet or None,
        host_only=result.host_only or None,
        video=result.video,
    )


def _convert_visit(opened: VisitOpened, t: float) -> Click:
    how = None if opened.how == "click" else opened.how
    return Click(
        rank=opened.rank,
        url=opened.url,
        t=t,
        visit_id=opened.visit,
        title=opened.title or None,
        opened_with=how,
        block=opened.block,
        host_only=opened.host_only or None,
    )


def iterate_sessions(db: Connection) -> Iterator[Session]:
    """Yield the client events as sessions, split at gaps over `IDLE_SECONDS`."""
    builder = None
    for body in iterate_events_by_time(db):
        event = decode_event(body)
        if not isinstance(event, ClientEvent):
            continue
        if builder and (
            event.at - builder.end > IDLE_SECONDS
            or (
                isinstance(event, PageOpened)
                and len(builder.interactions) >= _MAX_INTERACTIONS_PER_SESSION
            )
        ):
            yield builder.build_session()
            builder = None
        builder = builder or _SessionBuilder(event.at)
        builder.add_event(event)
    if builder:
        yield builder.build_session()
