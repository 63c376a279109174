"""Applies the user's channel levels and video filters to videos."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from berrypick.protocol.actions import Level
from berrypick.protocol.fields import VerdictIntent
from berrypick.protocol.video import Video
from berrypick.protocol.video_preferences import (
    ChannelPreferred,
    VideoFilter,
    VideoFilterSet,
)
from berrypick.store import video_preferences
from berrypick.store.channels import (
    ChannelIdentity,
    complete_channel,
    get_video_channel,
    is_same_channel,
)
from berrypick.tasks.context import EngineContext
from berrypick.text.phrases import PhraseMatcher

INTENT_CLAUSES = {
    None: "always",
    "lookup": "while looking something up",
    "exploratory": "while exploring",
    "repeat": "while going back",
}
_MAX_SHORT_SECONDS = 180


def describe_filter(video_filter: VideoFilter) -> str:
    """Return the videos that `video_filter` hides, as a noun phrase, and its intent if any."""
    length = f"{video_filter.minutes} minute{'s' * (video_filter.minutes != 1)}"
    subject = {
        "words": f"titles with “{video_filter.words}”",
        "shorts": "Shorts",
        "live": "live streams",
        "shorter": f"videos under {length}",
        "longer": f"videos over {length}",
    }[video_filter.kind]
    return f"{subject} {INTENT_CLAUSES[video_filter.intent]}" if video_filter.intent else subject


@lru_cache(maxsize=4096)
def _compile_phrase(words: str) -> PhraseMatcher:
    return PhraseMatcher([words])


def matches_filter(video_filter: VideoFilter, title: str, video: Video) -> bool:
    """A video of unknown length matches no length filter, unless it is a Short."""
    limit_seconds = 60 * (video_filter.minutes or 0)
    match video_filter.kind:
        case "words":
            return _compile_phrase(video_filter.words or "").matches(title)
        case "shorts":
            return video.short or "#shorts" in title.casefold()
        case "live":
            return video.live
        case "shorter" if video.duration:
            return not video.live and video.duration < limit_seconds
        case "shorter":
            return video.short and limit_seconds >= _MAX_SHORT_SECONDS
        case "longer":
            return not video.live and (video.duration or 0) > limit_seconds


@dataclass
class VideoPreferences:
    """A snapshot of the stored and the pending preferences of `context`."""

    context: EngineContext

    @cached_property
    def filters(self) -> list[VideoFilter]:
        if not self.context.uses_video_preferences:
            return []
        is_enabled = dict.fromkeys(video_preferences.get_video_filters(self.context.db), True)
        for event in self.context.pending_video_preferences:
            if isinstance(event, VideoFilterSet):
                is_enabled[event.filter] = event.enabled
        return [video_filter for video_filter, enabled in is_enabled.items() if enabled]

    @cached_property
    def _pending_levels(self) -> list[tuple[ChannelIdentity, Level]]:
        """The last pending level of each identity, newest first."""
        latest: dict[tuple[str | None, ...], ChannelPreferred] = {}
        for event in reversed(self.context.pending_video_preferences):
            if isinstance(event, ChannelPreferred):
                latest.setdefault((event.channel, event.channel_id, event.channel_handle), event)
        db = self.context.db
        return [(video_preferences.get_event_channel(db, e), e.level) for e in latest.values()]

    @cached_property
    def has_channel_levels(self) -> bool:
        return self.context.uses_video_preferences and (
            video_preferences.has_channel_preferences(self.context.db)
            or any(level != "normal" for _, level in self._pending_levels)
        )

    def get_active_filters(self, intent: VerdictIntent) -> list[VideoFilter]:
        return [item for item in self.filters if item.intent in (None, intent)]

    def get_channel_level(self, channel: ChannelIdentity | None) -> Level:
        if not (channel and self.has_channel_levels):
            return "normal"
        channel = complete_channel(self.context.db, channel)
        for pending_channel, level in self._pending_levels:
            if is_same_channel(channel, pending_channel):
                return level
        stored_levels = video_preferences.find_channel_levels(self.context.db, channel)
        return next(iter(stored_levels.values()), "normal")

    def allows_offer(self, title: str, video: Video, intent: VerdictIntent) -> bool:
        """Whether `video` may be recommended. Under a length filter, its length must be known."""
        level = self.get_channel_level(get_video_channel(video))
        return level not in ("hide", "lower") and not any(
            matches_filter(video_filter, title, video)
            or (video_filter.minutes and not video.duration)
            for video_filter in self.get_active_filters(intent)
        )
