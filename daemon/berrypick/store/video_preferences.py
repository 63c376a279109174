"""Queries for the levels of YouTube channels, and for video filters."""

from typing import NamedTuple

from berrypick.protocol.actions import Level
from berrypick.protocol.video_preferences import ChannelPreferred, VideoFilter
from berrypick.store.channels import ChannelIdentity, complete_channel, is_same_channel
from berrypick.store.database import Connection


class ChannelPreference(NamedTuple):
    channel: ChannelIdentity
    level: Level


def get_event_channel(db: Connection, event: ChannelPreferred) -> ChannelIdentity:
    """Return the channel of `event`, completed with the identifiers that `db` has for it."""
    channel = ChannelIdentity(event.channel, event.channel_id, event.channel_handle)
    return complete_channel(db, channel)


def find_channel_levels(db: Connection, channel: ChannelIdentity) -> dict[int, Level]:
    """Return the levels that apply to `channel` by row number, newest first."""
    rows = db.execute(
        """select n, level, name, id, handle from derived_channel_preferences
        where name = ? or id = ? or handle = ? order by n desc""",
        channel,
    )
    return {
        row_number: level
        for row_number, level, *identity in rows
        if is_same_channel(channel, ChannelIdentity._make(identity))
    }


def has_channel_preferences(db: Connection) -> bool:
    return db.execute("select 1 from derived_channel_preferences").fetchone() is not None


def get_channel_preferences(db: Connection) -> list[ChannelPreference]:
    rows = db.execute(
        "select level, name, id, handle from derived_channel_preferences order by lower(name), n"
    )
    return [ChannelPreference(ChannelIdentity._make(identity), level) for level, *identity in rows]


def get_video_filters(db: Connection) -> list[VideoFilter]:
    rows = db.execute("select kind, words, minutes, intent from derived_video_filters order by n")
    return [
        VideoFilter(kind=kind, words=words, minutes=minutes, intent=intent)
        for kind, words, minutes, intent in rows
    ]
