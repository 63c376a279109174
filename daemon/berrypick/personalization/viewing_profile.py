"""The user's habitual channels and preferred categories, from their watch history."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from berrypick.personalization.channels.prediction import ChannelPrediction, predict_channels
from berrypick.protocol.settings import Settings
from berrypick.protocol.video import Video
from berrypick.store import channels, videos
from berrypick.store.channel_names import has_channel_named
from berrypick.store.channels import ChannelIdentity
from berrypick.store.database import Connection
from berrypick.text.lexical_similarity import strip_non_alphanumeric
from berrypick.text.terms import casefold_text
from berrypick.text.vectors import embed_text

CATEGORIES = (
    "Autos & Vehicles",
    "Comedy",
    "Education",
    "Entertainment",
    "Film & Animation",
    "Gaming",
    "Howto & Style",
    "Music",
    "News & Politics",
    "Nonprofits & Activism",
    "People & Blogs",
    "Pets & Animals",
    "Science & Technology",
    "Sports",
    "Travel & Events",
)


@dataclass(frozen=True)
class ViewingProfileParameters:
    max_interest_watches: int = 600
    max_subscriptions: int = 300
    min_habit_days: int = 3
    min_habit_strength: float = 0.15
    base_habit_affinity: float = 0.3
    # A habit with this predicted probability is half way from the base affinity to 1.
    half_affinity_probability: float = 0.05
    subscription_affinity: float = 0.25
    min_interest_videos: int = 3
    max_learned_interests: int = 5
    min_interest_cosine: float = 0.33


_PARAMETERS = ViewingProfileParameters()


class ChannelHabit(NamedTuple):
    """`probability` is the channel model's. `strength`, in [0, 1], grows with recent days.

    `usual_hour` is true if the channel was watched at this time of day on most of its days.
    """

    channel: ChannelIdentity
    probability: float
    days: int
    last_at: float
    strength: float
    usual_hour: bool


class Interest(NamedTuple):
    name: str
    videos: int
    added: bool


@dataclass
class ViewingProfile:
    """What the watches before `at` (Unix time) say. Each part is computed on first use."""

    db: Connection
    at: float

    @cached_property
    def habits(self) -> dict[str, ChannelHabit]:
        """The predicted channels that the user has returned to, by key and likeliest first."""
        habits = filter(None, map(_detect_habit, predict_channels(self.db, self.at)))
        return {habit.channel.key: habit for habit in habits}

    @cached_property
    def subscriptions(self) -> dict[str, ChannelIdentity]:
        subscriptions = channels.get_subscriptions(self.db, self.at, _PARAMETERS.max_subscriptions)
        return {channel.key: channel for channel in subscriptions}

    @cached_property
    def familiar_channels(self) -> dict[str, ChannelIdentity]:
        """The habitual and subscribed channels, by key."""
        return self.subscriptions | {key: habit.channel for key, habit in self.habits.items()}

    @cached_property
    def _latest_watches(self) -> list[videos.WatchRecord]:
        return videos.get_latest_watches(self.db, self.at, _PARAMETERS.max_interest_watches)

    @cached_property
    def categories(self) -> Counter[str]:
        """The number of distinct videos in each category."""
        return Counter(
            {w.video_id: w.category for w in self._latest_watches if w.category}.values()
        )

    @cached_property
    def category_by_channel(self) -> dict[str, str]:
        """By name, the category of each channel's latest watch. Cards have no category."""
        watches = reversed(self._latest_watches)
        return {w.channel: w.category for w in watches if w.channel and w.category}

    @cached_property
    def _familiar_aliases(self) -> set[str]:
        return {alias for channel in self.familiar_channels.values() for alias in channel if alias}

    def find_familiar_key(self, channel: ChannelIdentity | None) -> str | None:
        """Return the key of `channel` in `familiar_channels`, if it is there."""
        # Most cards match no alias, and need no query.
        if channel is None or self._familiar_aliases.isdisjoint(channel):
            return None
        match = channels.find_channel(self.db, channel)
        # The stored row may have gained an id since this profile was computed.
        aliases = (match[1].id, match[1].handle, f"name:{match[1].name}") if match else ()
        return next((alias for alias in aliases if alias in self.familiar_channels), None)

    def is_familiar_name(self, query: str) -> bool:
        """Whether `query` has the letters and digits of a familiar channel's name."""
        name_key = strip_non_alphanumeric(query)
        # Most queries name no stored channel, and need no prediction.
        if not (name_key and has_channel_named(self.db, name_key)):
            return False
        names = (channel.name for channel in self.familiar_channels.values())
        return name_key in map(strip_non_alphanumeric, names)

    def get_key_affinity(self, key: str | None) -> float:
        """Return a value in [0, 1]. A subscription alone scores less than any habit."""
        if habit := self.habits.get(key or ""):
            share = habit.probability / (habit.probability + _PARAMETERS.half_affinity_probability)
            return _PARAMETERS.base_habit_affinity + (1 - _PARAMETERS.base_habit_affinity) * share
        return _PARAMETERS.subscription_affinity if key in self.subscriptions else 0

    def get_channel_affinity(self, video: Video | None) -> float:
        channel = channels.get_video_channel(video) if video else None
        return self.get_key_affinity(self.find_familiar_key(channel))

    def matches_interest(self, interest: Interest, title: str, channel: str | None) -> bool:
        """Match by the channel's category, or by embedding for an interest that the user added."""
        if self.category_by_channel.get(channel or "", "").casefold() == interest.name.casefold():
            return True
        return interest.added and bool(
            embed_text(interest.name) @ embed_text(title) >= _PARAMETERS.min_interest_cosine
        )

    def get_interests(self, settings: Settings) -> list[Interest]:
        edited = set(map(casefold_text, settings.added_interests + settings.removed_interests))
        removed = set(map(casefold_text, settings.removed_interests))
        added = [
            Interest(name, self.categories[name], added=True)
            for name in dict.fromkeys(settings.added_interests)
            if name.strip() and casefold_text(name) not in removed
        ]
        learned = [
            Interest(name, count, added=False)
            for name, count in self.categories.most_common()
            if count >= _PARAMETERS.min_interest_videos and casefold_text(name) not in edited
        ]
        return added + learned[: _PARAMETERS.max_learned_interests]


def _detect_habit(prediction: ChannelPrediction) -> ChannelHabit | None:
    """Return a habit if the channel was watched on enough days, and they have not faded."""
    channel, probability, last_at, day_count, recent_days, usual_hour_days = prediction
    strength = recent_days / (recent_days + _PARAMETERS.min_habit_days)
    if day_count < _PARAMETERS.min_habit_days or strength < _PARAMETERS.min_habit_strength:
        return None
    usual_hour = 2 * usual_hour_days > day_count
    return ChannelHabit(channel, probability, day_count, last_at, strength, usual_hour)
