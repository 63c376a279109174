"""The search-log format: JSON Lines, plain or gzipped, with one session per line."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta

from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note
from berrypick.protocol.blocks import Block
from berrypick.protocol.capture import OpenMethod, Reader, Signal, Status, Surface
from berrypick.protocol.fields import MAX_RESULTS, Id, Rank, Record, Seconds, Url
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.video import Video

MAX_LINE_CHARACTERS = 32 * 1024 * 1024
# An empty object takes three characters of a line, and a hundred times that in memory.
MAX_LINE_OBJECTS = 500_000
_FORMAT_HINT = "A search log has one JSON object a line, with null, never NaN, for a missing value."


class LoggedResult(Record, kw_only=True):
    rank: int | None = None
    url: str | None = None
    title: str | None = None
    snippet: str | None = None
    host_only: bool | None = None
    video: Video | None = None


class Click(Record, kw_only=True):
    rank: int | None = None
    url: str | None = None
    t: float | None = None
    dwell: float | None = None
    title: str | None = None
    visit_id: Id | None = None
    opened_with: OpenMethod | None = None
    block: Block | None = None
    host_only: bool | None = None


class Interaction(Record, kw_only=True):
    t: float | None = None
    query: str | None = None
    results: Annotated[list[LoggedResult], Meta(max_length=MAX_RESULTS)] | None = None
    clicks: Annotated[list[Click], Meta(max_length=MAX_RESULTS)] | None = None
    site: str | None = None
    surface: Surface | None = None
    page_id: Id | None = None
    page_url: Url | None = None
    page_number: Rank | None = None
    source_id: Id | None = None
    list_t: float | None = None
    list_status: Status | None = None
    signals: Annotated[list[Signal], Meta(max_length=16)] | None = None
    reader: Reader | None = None


class Session(Record, kw_only=True):
    """One line of a search log. `log_events` holds the client events that no other key covers."""

    id: str | int
    user: str | int | None = None
    start: Seconds | None = None
    site: str | None = None
    note: str | Note | None = None
    interactions: list[Interaction]
    log_events: list[ClientEvent] | None = None


SessionT = TypeVar("SessionT", bound=Session)


def read_sessions(path: Path, session_type: type[SessionT]) -> Iterator[SessionT]:
    """Yield each line of `path` as `session_type`: `Session`, or a subclass with more keys."""
    decode = msgspec.json.Decoder(session_type, strict=False).decode
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    line_number = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            while line := file.readline(MAX_LINE_CHARACTERS + 1):
                line_number += 1
                if len(line) > MAX_LINE_CHARACTERS:
                    raise ValueError(f"longer than {MAX_LINE_CHARACTERS:,} characters")
                if line.count("{") > MAX_LINE_OBJECTS:
                    raise ValueError(f"more than {MAX_LINE_OBJECTS:,} objects")
                if not line.isspace():
                    yield decode(line)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BerrypickError(f"{path}, line {line_number}: {error}. {_FORMAT_HINT}") from error
    except UnicodeDecodeError as error:
        raise BerrypickError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except ValueError as error:
        raise BerrypickError(f"{path}, line {line_number}: {error}. Split it up.") from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BerrypickError(f"{path} is a truncated or corrupt gzip file: {error}") from error
