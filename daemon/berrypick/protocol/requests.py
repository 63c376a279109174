"""Client requests and their replies. They are not logged."""

from typing import Any

from berrypick.protocol.actions import Level, Note
from berrypick.protocol.fields import Id, Record, Seconds, Tagged
from berrypick.protocol.hints import GetRankingHint
from berrypick.protocol.history import HistoryRequest
from berrypick.protocol.models import GetModelNotice
from berrypick.protocol.study import StudyStep
from berrypick.protocol.video import VideoRequest


class ChangeSettings(Tagged, kw_only=True, tag="change_settings"):
    """Sets the named settings. The reply is all of them.

    `at` is when the first of the `changes` was made, if the client was disconnected at that time.
    """

    changes: dict[str, Any]
    at: Seconds | None = None


class GetDashboardLink(Tagged, kw_only=True, tag="dashboard_link"):
    """The reply is a URL of the dashboard: the task of `page`, or the page whose flag is set."""

    page: Id | None = None
    study: bool = False
    welcome: bool = False
    youtube: bool = False


class GetPanel(Tagged, kw_only=True, tag="panel"):
    """The reply is the `Panel` of the page's task. With `is_open`, the panel is on screen."""

    page: Id
    is_open: bool = False


class GetMarkdown(Tagged, kw_only=True, tag="markdown"):
    """The reply is the page's task as Markdown text."""

    page: Id


class Link(Record, kw_only=True):
    url: str
    title: str
    seconds: float | None = None


class Step(Record, kw_only=True):
    """One query of a trail, with what was opened from it."""

    query: str
    at: float
    opened: list[Link] = []


class Panel(Record, kw_only=True):
    """The state of an exploratory task. `trail` includes the earlier tasks of its thread."""

    trail: list[Step] = []
    earlier: list[Link] = []
    next_queries: list[str] = []
    kept: list[Link] = []
    note: Note | None = None
    preferences: dict[str, Level] = {}


Request = (
    ChangeSettings
    | GetDashboardLink
    | GetPanel
    | GetMarkdown
    | StudyStep
    | VideoRequest
    | HistoryRequest
    | GetRankingHint
    | GetModelNotice
)
