"""The user's standing preferences on YouTube: the levels of channels, and video filters."""

from collections.abc import Hashable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from berrypick.protocol.actions import Level, PreferenceEvent
from berrypick.protocol.fields import Id, Intent, Name, Record, Tagged, Title

FilterKind = Literal["words", "shorts", "live", "shorter", "longer"]
Minutes = Annotated[int, Meta(ge=1, le=1440)]


class VideoFilter(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """Hides the videos of one `kind` under `intent`, or always if `intent` is None.

    The kind "words" matches the phrase `words` in a title. "shorter" and "longer" compare the
    duration with `minutes`.
    """

    kind: FilterKind
    words: Name | None = None
    minutes: Minutes | None = None
    intent: Intent | None = None

    def __post_init__(self) -> None:
        if (self.kind == "words") != bool(self.words and self.words.strip()):
            raise ValueError("`words` is required for the kind `words`, and invalid for others")
        if (self.kind in ("shorter", "longer")) != (self.minutes is not None):
            raise ValueError("`minutes` is required for a length filter, and invalid for others")


class VideoFilterSet(PreferenceEvent, kw_only=True, tag="video_filter"):
    """Adds `filter`, or removes it if `enabled` is false."""

    filter: VideoFilter
    enabled: bool = True

    @property
    def subject(self) -> Hashable:
        return self.filter


class ChannelPreferred(PreferenceEvent, kw_only=True, tag="channel_preference"):
    """Sets the `level` of a channel, identified as on a card."""

    channel: Annotated[Title, Meta(min_length=1)]
    channel_id: Name | None = None
    channel_handle: Name | None = None
    level: Level

    @property
    def subject(self) -> Hashable:
        return "channel", self.channel


class GetVideoPreferences(Tagged, kw_only=True, tag="video_preferences"):
    """The reply is the `VideoPreferenceSummary` for `page`, or null if a study disables them."""

    page: Id


class VideoPreferenceSummary(Record, kw_only=True):
    """The level of each card's channel by rank, unless it is "normal", and all the filters.

    The keys of `filters` are descriptions for the user.
    """

    levels: dict[int, Level]
    filters: dict[str, VideoFilter]


VideoPreferenceEvent = ChannelPreferred | VideoFilterSet
