"""Projects the levels of YouTube channels, and video filters."""

from berrypick.protocol.video_preferences import ChannelPreferred, VideoFilterSet
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.store.video_preferences import find_channel_levels, get_event_channel


@register_projection(ChannelPreferred)
def _replace_channel_level(db: Connection, event: ChannelPreferred, _: int) -> None:
    channel = get_event_channel(db, event)
    db.executemany(
        "delete from derived_channel_preferences where n = ?",
        [(row_number,) for row_number in find_channel_levels(db, channel)],
    )
    if event.level != "normal":
        db.execute(
            "insert into derived_channel_preferences (name, id, handle, level) values (?, ?, ?, ?)",
            (*channel, event.level),
        )


@register_projection(VideoFilterSet)
def _replace_video_filter(db: Connection, event: VideoFilterSet, _: int) -> None:
    values = (event.filter.kind, event.filter.words, event.filter.minutes, event.filter.intent)
    db.execute(
        "delete from derived_video_filters where (kind, words, minutes, intent) is (?, ?, ?, ?)",
        values,
    )
    if event.enabled:
        db.execute(
            "insert into derived_video_filters (kind, words, minutes, intent) values (?, ?, ?, ?)",
            values,
        )
