"""Bounded value types, and the base classes of events."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_QUERY = 1000
MAX_TITLE = 500
MAX_TEXT = 4000
MAX_URL = 4000
MAX_RANK = 10_000
MAX_RESULTS = 1000
MAX_TIMESTAMP = 2**35

Intent = Literal["lookup", "exploratory", "repeat"]
INTENTS: tuple[Intent, ...] = ("lookup", "exploratory", "repeat")
VerdictIntent = Literal["lookup", "exploratory", "repeat", "unsure"]

Id = Annotated[str, Meta(min_length=1, max_length=64)]
Name = Annotated[str, Meta(max_length=255)]
Query = Annotated[str, Meta(max_length=MAX_QUERY)]
Title = Annotated[str, Meta(max_length=MAX_TITLE)]
Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Url = Annotated[str, Meta(max_length=MAX_URL)]
Rank = Annotated[int, Meta(ge=1, le=MAX_RANK)]
Ranks = Annotated[list[Rank], Meta(max_length=MAX_RANK)]
Count = Annotated[int, Meta(ge=0, le=2**53)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=MAX_TIMESTAMP)]


class Record(Struct, kw_only=True, omit_defaults=True):
    """A part of a message. Default values are omitted from its JSON."""


class Tagged(Record, kw_only=True, tag_field="type"):
    """A record whose `type` field identifies its class."""


class Event(Tagged, kw_only=True):
    """An entry in the log. `at` is Unix time; `seq` increases within one client."""

    at: Seconds
    seq: Count = 0


class PageEvent(Event, kw_only=True):
    """An event about one view of a search or YouTube page."""

    page: Id
