"""Options, parsers and output helpers shared by the commands."""

import os
import re
import sys
import time
from datetime import datetime
from pathlib import Path

import click

from berrypick.config.home import Home
from berrypick.durations import DAY, HOUR
from berrypick.errors import BerrypickError
from berrypick.store.database import open_database

_YEAR = 365.25 * DAY
_SECONDS_PER_UNIT = {
    "second": 1,
    "minute": 60,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": _YEAR / 12,
    "year": _YEAR,
}
# Control characters and bidirectional overrides.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

database_option = click.option(
    "--db",
    "database",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Another database, such as a backup or a merged study.",
)


def resolve_database_path(explicit_path: Path | None) -> Path:
    """Return `explicit_path`, or else the home's database, created and migrated if needed."""
    if explicit_path:
        return explicit_path
    path = Home.get_default().create().database_path
    open_database(path).close()
    return path


def confirm_action(question: str, yes: bool, past_participle: str) -> bool:
    """Return True if `yes` is set or the user confirms `question`.

    If the prompt is aborted, the error message reads "nothing was `past_participle`".
    """
    try:
        return yes or click.confirm(question)
    except click.Abort as error:
        raise BerrypickError(
            f"No answer, so nothing was {past_participle}. To agree, add --yes."
        ) from error


def lower_process_priority() -> None:
    """Lower this process's CPU priority permanently, so that it does not delay the daemon."""
    if sys.platform != "win32":
        os.nice(15)


def escape_control_characters(text: str) -> str:
    """Replace control characters in untrusted `text` with JSON escapes, for terminal output."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def parse_duration(text: str) -> float | None:
    """Return the seconds in `text`, such as `90m`, `1.5h` or `2 days`, or None if invalid."""
    if match := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([a-z]+?)s?", text.strip().lower()):
        for name, seconds in _SECONDS_PER_UNIT.items():
            if name.startswith(match[2]) or match[2] == name[0] + name[-1]:
                return float(match[1]) * seconds
    return None


def parse_time_option(
    _context: click.Context, _option: click.Parameter, text: str | None
) -> float | None:
    """Parse `text`, a local ISO date and time or a duration before now, as Unix time."""
    if text is None:
        return None
    if match := re.fullmatch(r"([\d.]+) ?ms?", text.strip().lower()):
        raise click.BadParameter(f"{text!r} is ambiguous: write {match[1]}min or {match[1]}months")
    if (elapsed_seconds := parse_duration(text)) is not None:
        return time.time() - elapsed_seconds
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            "write it like 2026-03-31, '2026-03-31 14:00', 2h, 7d or 1y"
        ) from None
