"""Explicit user actions, from the page or the dashboard."""

from collections.abc import Hashable
from typing import Literal

from berrypick.protocol.fields import Event, Id, Intent, Name, PageEvent, Record, Text, Title, Url

Level = Literal["pin", "raise", "normal", "lower", "hide"]


class Note(Record, kw_only=True):
    """The user's description of an information need: `what` alone, or all five parts."""

    what: Text = ""
    why: Text = ""
    background: Text = ""
    ideal_answer: Text = ""
    keywords: Text = ""
    background_matters: bool = False


class Corrected(PageEvent, kw_only=True, tag="correction"):
    """The true intent of the page's task. None withdraws the correction."""

    intent: Intent | None


class Noted(PageEvent, kw_only=True, tag="note"):
    """Replaces the note of the page's task."""

    note: Note


class Kept(PageEvent, kw_only=True, tag="keep"):
    """Adds `url` to the kept results of the page's task, or removes it if `kept` is false."""

    url: Url
    title: Title = ""
    kept: bool = True


class Renamed(PageEvent, kw_only=True, tag="rename"):
    """Names the page's task. An empty `name` restores the default, its first query."""

    name: Title


class PreferenceEvent(Event, kw_only=True):
    """A change of a preference that outlasts its task. `page` is the page view to rerank."""

    page: Id | None = None

    @property
    def subject(self) -> Hashable:
        """What the event sets. A later event with an equal subject overrides it."""
        raise NotImplementedError


class SitePreferred(PreferenceEvent, kw_only=True, tag="preference"):
    """Sets the preference `level` of `host`."""

    host: Name
    level: Level

    @property
    def subject(self) -> Hashable:
        return self.host


ActionEvent = Corrected | Noted | Kept | Renamed | SitePreferred
