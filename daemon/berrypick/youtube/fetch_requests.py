"""The YouTube URLs that list the videos of a channel or a search."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, urlencode

from berrypick.store.channels import ChannelIdentity
from berrypick.youtube.fetch_cache import FetchCache, FetchKind

_ORIGIN = "https://www.youtube.com"


class FetchRequest(NamedTuple):
    url: str
    kind: FetchKind
    subject: str


def create_search_request(kind: FetchKind, query: str) -> FetchRequest:
    return FetchRequest(f"{_ORIGIN}/results?{urlencode({'search_query': query})}", kind, query)


def create_channel_requests(cache: FetchCache, channel: ChannelIdentity) -> Iterator[FetchRequest]:
    """Yield the channel's feed, and its Videos page if the feed is unknown or has failed twice."""
    key, (_, channel_id, handle) = channel.key, channel
    if channel_id:
        feed_url = f"{_ORIGIN}/feeds/videos.xml?{urlencode({'channel_id': channel_id})}"
        yield FetchRequest(feed_url, "feed", key)
        # The feed of an active channel can fail for days while its page still works.
        if (entry := cache[feed_url]) and entry.failure and entry.attempts > 1:
            yield FetchRequest(f"{_ORIGIN}/channel/{quote(channel_id, '')}/videos", "channel", key)
    elif handle:
        yield FetchRequest(f"{_ORIGIN}/@{quote(handle.lstrip('@'), '')}/videos", "channel", key)
