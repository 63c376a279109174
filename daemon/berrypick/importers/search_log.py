"""Reads a search log for import, where every event needs a plausible Unix time."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.importers.records import ImportReport
from berrypick.protocol.fields import MAX_TIMESTAMP
from berrypick.protocol.messages import ClientEvent
from berrypick.search_log.format import Session, read_sessions
from berrypick.search_log.session_to_events import (
    MIN_UNIX_TIME,
    SessionConverter,
    get_start_time,
    iterate_times,
)

_MAX_UNDATED_SPAN_SECONDS = 3650 * DAY
_EARLIEST_PLAUSIBLE_TIME = datetime(1990, 1, 1, tzinfo=UTC).timestamp()


def read_log_events(path: Path, modified_at: float, report: ImportReport) -> Iterator[ClientEvent]:
    """Yield the events in file order. `report` gets a note for each kind of assumed time."""
    now, converter = time.time(), None
    latest_start = modified_at if MIN_UNIX_TIME <= modified_at <= now else now
    for session in read_sessions(path, Session):
        _validate_times(path, session, report)
        is_undated = get_start_time(session) is None
        if converter is None:
            converter = _create_converter(path, latest_start)
        events, _ = converter.convert_session(session)
        if is_undated and session.interactions:
            report.add_note(
                "Lines with no `start` were given estimated times: after the previous line, "
                "or else before the first `start` or the file's modification time."
            )
        elif events and (events[0].at < _EARLIEST_PLAUSIBLE_TIME or events[-1].at > now + DAY):
            report.add_note(
                "Some times are before 1990 or in the future, and were stored as given. "
                "`start` is Unix time in seconds, and `t` is seconds from `start`."
            )
        yield from events


def _validate_times(path: Path, session: Session, report: ImportReport) -> None:
    for seconds in iterate_times(session):
        if seconds > MAX_TIMESTAMP:
            raise BerrypickError(
                f"{path}, id {session.id!r}: `t` is {seconds:.0f}. Expected seconds from `start`."
            )
        if seconds >= MIN_UNIX_TIME:
            report.add_note(f"Values of `t` from {MIN_UNIX_TIME:,} up were read as Unix times.")
    for interaction in session.interactions:
        for click in interaction.clicks or ():
            if (click.dwell or 0) >= MIN_UNIX_TIME:
                raise BerrypickError(
                    f"{path}, id {session.id!r}: `dwell` is {click.dwell:.0f}. "
                    "Expected a duration in seconds."
                )


def _create_converter(path: Path, latest_start: float) -> SessionConverter:
    """Leading undated lines end before the first dated line, or else before `latest_start`."""
    end_time, session_count, trial_converter = latest_start, 0, SessionConverter(session_interval=0)
    for session in read_sessions(path, Session):
        if (start := get_start_time(session)) is not None:
            end_time = start
            break
        trial_converter.convert_session(Session(id=session.id, interactions=session.interactions))
        session_count += 1
    interval = min(DAY, _MAX_UNDATED_SPAN_SECONDS // (session_count + 1))
    origin = max(0, int(end_time - trial_converter.end_time - interval * (session_count + 1)))
    return SessionConverter(origin, interval, latest_start)
