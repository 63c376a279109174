"""YouTube events and requests."""

from typing import Annotated, Literal

from msgspec import Meta

from berrypick.protocol.fields import (
    MAX_RESULTS,
    Count,
    Event,
    Id,
    Name,
    PageEvent,
    Record,
    Seconds,
    Tagged,
    Title,
    Url,
)
from berrypick.protocol.video_preferences import GetVideoPreferences, VideoPreferenceEvent

WATCH_URL = "https://www.youtube.com/watch?v="


class Video(Record, kw_only=True):
    """Video metadata from a card or the player. Sidebar cards give only the channel's name.

    `started` means that the card has YouTube's progress bar, and `paywalled` that it has a
    members-only or purchase badge. A shelf moves as a unit with its `lead` card, so a `member`
    cannot move.
    """

    id: Id
    channel: Title | None = None
    channel_id: Name | None = None
    channel_handle: Name | None = None
    duration: Seconds | None = None
    category: Name | None = None
    published: Seconds | None = None
    live: bool = False
    short: bool = False
    started: bool = False
    paywalled: bool = False
    shelf: Literal["lead", "member"] | None = None


class Played(PageEvent, kw_only=True, tag="played"):
    """Running totals for one playback of a video, excluding ads, previews and seeks.

    `page` is the watch or Shorts view where it began. `media_seconds` is the media time played;
    `seconds` and `background_seconds` are the elapsed time while visible and while hidden. `skips`
    counts forward seeks. `subscribed` is the state of the page's subscribe button.
    """

    play: Id
    video: Video
    title: Title = ""
    media_seconds: Seconds = 0
    seconds: Seconds = 0
    background_seconds: Seconds = 0
    full_screen: bool = False
    skips: Count = 0
    subscribed: bool = False

    @property
    def watched(self) -> bool:
        """Whether 30 s or half the video played while visible, or 300 s played in total.

        A playback that was never visible, such as autoplay in a hidden tab, does not count.
        """
        if not self.seconds:
            return False
        visible_media_seconds = (
            self.media_seconds * self.seconds / (self.seconds + self.background_seconds)
        )
        return (
            visible_media_seconds >= min(30, (self.video.duration or 60) / 2)
            or self.media_seconds >= 300
        )


class Previewed(PageEvent, kw_only=True, tag="previewed"):
    """A card played its hover preview. This indicates interest, but is not a watch."""

    video: Id
    seconds: Seconds


class OffersSeen(PageEvent, kw_only=True, tag="offers_seen"):
    """The recommended `videos` were on screen."""

    videos: Annotated[list[Id], Meta(max_length=16)]


class Dismissed(PageEvent, kw_only=True, tag="dismissed"):
    """The user permanently dismissed the recommended `video`."""

    video: Id


class Watched(Event, kw_only=True, tag="watched"):
    """A watch of unknown length, from imported history. It belongs to no page."""

    play: Id
    video: Video
    title: Title = ""


class Channel(Record, kw_only=True):
    name: Title
    id: Name | None = None


class Subscribed(Event, kw_only=True, tag="subscribed"):
    """Channels that the user subscribed to at this time, from imported history."""

    channels: Annotated[list[Channel], Meta(max_length=MAX_RESULTS)]


class PlanFetch(Tagged, kw_only=True, tag="plan_fetch"):
    """The reply is the next YouTube URL to fetch for `page`, or null."""

    page: Id


class Fetched(Tagged, kw_only=True, tag="fetched"):
    """The result of a planned fetch. The reply is null."""

    url: Url
    outcome: Literal["ok", "refused", "redirected", "unreachable"]
    body: str = ""


class GetVideoOffers(Tagged, kw_only=True, tag="video_offers"):
    """The reply is a list of `Offer`: the current video recommendations for `page`."""

    page: Id


VideoHistory = Watched | Subscribed
VideoEvent = Played | Previewed | OffersSeen | Dismissed | VideoHistory | VideoPreferenceEvent
VideoRequest = PlanFetch | Fetched | GetVideoOffers | GetVideoPreferences
