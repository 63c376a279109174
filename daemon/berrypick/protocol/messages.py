"""The frames of the websocket. A client begins with `hello`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw

from berrypick.protocol import MAX_BATCH_EVENTS
from berrypick.protocol.actions import ActionEvent
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import CaptureEvent
from berrypick.protocol.decisions import Decision, Verdict
from berrypick.protocol.fields import Count, Id, Name, Seconds, Tagged
from berrypick.protocol.history import HistoryEvent
from berrypick.protocol.requests import Request
from berrypick.protocol.settings import Settings
from berrypick.protocol.study import StudyEvent
from berrypick.protocol.video import VideoEvent

ClientEvent = CaptureEvent | ActionEvent | VideoEvent | HistoryEvent
LoggedEvent = ClientEvent | Decision | StudyEvent


class Hello(Tagged, kw_only=True, tag="hello"):
    """With `follow`, the client is sent every event and decision, from any browser.

    `installation` identifies a browser profile across connections; such a client sends `drained`.
    """

    protocol: int
    token: Name
    agent: Name = ""
    version: Name = ""
    follow: bool = False
    installation: Id | None = None


class Batch(Tagged, kw_only=True, tag="events"):
    """Events of one client, in increasing `seq`. An invalid event does not reject the others."""

    client: Id
    events: Annotated[list[Raw], Meta(max_length=MAX_BATCH_EVENTS)]


class Drained(Tagged, kw_only=True, tag="drained"):
    """Every event that this installation captured before `at` has been acknowledged."""

    at: Seconds


class Ask(Tagged, kw_only=True, tag="ask"):
    id: Count
    request: Request


class Welcome(Tagged, kw_only=True, tag="welcome"):
    protocol: int
    version: str
    settings: Settings


class Ack(Tagged, kw_only=True, tag="ack"):
    """All of the client's events up to `seq` are committed or refused, and need no resend."""

    client: str
    seq: int


class Reply(Tagged, kw_only=True, tag="reply"):
    id: int
    value: Any


class SettingsChanged(Tagged, kw_only=True, tag="settings"):
    settings: Settings


class Forgotten(Tagged, kw_only=True, tag="forgotten"):
    """The user erased something. The extension drops the advice and text that it caches."""


class Followed(Tagged, kw_only=True, tag="followed"):
    """For `follow` clients: an event, its decisions, and the engine's processing time."""

    event: ClientEvent
    decisions: list[Decision]
    milliseconds: float


class Problem(Tagged, kw_only=True, tag="error"):
    """An error. `seq` identifies the rejected event, or `id` the failed request, if any."""

    code: Literal["token", "protocol", "malformed", "too_large", "consent", "storage", "failed"]
    message: str
    seq: int | None = None
    id: int | None = None


ClientMessage = Hello | Batch | Drained | Ask
DaemonMessage = (
    Welcome | Ack | Advice | Verdict | Reply | SettingsChanged | Forgotten | Followed | Problem
)
