"""Channel identity. The player and exports give an id, most cards a handle, some only a name."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from berrypick.protocol.video import Video
from berrypick.store.database import Connection


class ChannelIdentity(NamedTuple):
    name: str
    id: str | None = None
    handle: str | None = None

    @property
    def key(self) -> str:
        """The id if it is known, else the handle, else the name with a prefix."""
        return self.id or self.handle or f"name:{self.name}"


def get_video_channel(video: Video) -> ChannelIdentity | None:
    if not video.channel:
        return None
    return ChannelIdentity(video.channel, video.channel_id, video.channel_handle)


def find_channel(db: Connection, channel: ChannelIdentity) -> tuple[int, ChannelIdentity] | None:
    """Return the row number and stored identity of `channel`, if it was watched or subscribed to.

    A row matches by id, else by handle, else by name, unless an identifier contradicts it. Of
    several rows that share a bare name, the oldest matches.
    """
    row = db.execute(
        """select n, name, id, handle from derived_channels
        where (id = ?2 or handle = ?3 or name = ?1) and (id = ?2 or (id is null or ?2 is null)
            and (handle = ?3 or handle is null or ?3 is null))
        order by id = ?2 desc, handle = ?3 is true desc, id is null, n limit 1""",
        channel,
    ).fetchone()
    return (row[0], ChannelIdentity._make(row[1:])) if row else None


def complete_channel(db: Connection, channel: ChannelIdentity) -> ChannelIdentity:
    """Return `channel`, with any missing identifier taken from its stored row."""
    match = find_channel(db, channel)
    stored = match[1] if match else channel
    return channel._replace(id=channel.id or stored.id, handle=channel.handle or stored.handle)


def is_same_channel(first: ChannelIdentity, second: ChannelIdentity) -> bool:
    """Compare the handles if both have one, else the ids, else the names.

    Handles come first, because `complete_channel` may infer an id from a name alone.
    """
    if first.handle and second.handle:
        return first.handle == second.handle
    return first.id == second.id if first.id and second.id else first.name == second.name


def get_channels(db: Connection, row_numbers: Iterable[int]) -> dict[int, ChannelIdentity]:
    rows = db.execute(
        """select n, name, id, handle from derived_channels
        where n in (select value from json_each(?))""",
        (json.dumps(list(row_numbers)),),
    )
    return {row[0]: ChannelIdentity._make(row[1:]) for row in rows}


def get_subscriptions(db: Connection, before: float, limit: int) -> list[ChannelIdentity]:
    rows = db.execute(
        """select name, id, handle from derived_channels where subscribed_at < ?
        order by subscribed_at desc limit ?""",
        (before, limit),
    )
    return list(map(ChannelIdentity._make, rows))
