"""The Jinja2 environment, with filters that format times, counts and URLs."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta

from jinja2 import Environment, PackageLoader, StrictUndefined

from berrypick.text.urls import get_host

_HTTP_URL = re.compile(r"https?://", re.IGNORECASE)


def _format_day(at: float) -> str:
    day, today = date.fromtimestamp(at), date.today()
    if day in (today, today - timedelta(1)):
        return "Today" if day == today else "Yesterday"
    return f"{day:%A} {day.day} {day:%B}" + ("" if day.year == today.year else f" {day.year}")


def _format_duration(seconds: float) -> str:
    if round(seconds) < 60:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return " ".join(
        f"{amount:,} {unit}" for amount, unit in ((hours, "h"), (minutes, "min")) if amount
    )


def _format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


_environment = Environment(
    loader=PackageLoader("berrypick.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    date=date.fromtimestamp,
    day=_format_day,
    short_day=lambda day: f"{day.day} {day:%b}",
    time_of_day=lambda at: f"{datetime.fromtimestamp(at):%H:%M}",
    duration=_format_duration,
    pluralize=_format_count,
    number="{:,}".format,
    percent="{:.0%}".format,
    # A fraction as a relative SVG length, so that a chart scales while its text does not.
    svg_percent="{:.2%}".format,
    host=get_host,
)
_environment.tests["http_url"] = _HTTP_URL.match
_templates = {name: _environment.get_template(name) for name in _environment.list_templates()}


def render_template(template: str, values: Mapping[str, object]) -> str:
    return _templates[f"{template}.html"].render(values)
