"""Projects plays, channels, recent video cards, and feedback on recommended videos."""

import json
from collections.abc import Sequence

from berrypick.protocol.capture import ListRead
from berrypick.protocol.video import Dismissed, OffersSeen, Played, Subscribed, Watched
from berrypick.store.channel_names import insert_channel_name
from berrypick.store.channels import ChannelIdentity, find_channel, get_video_channel
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection, register_run_projection, split_run
from berrypick.store.task_activity import record_activity
from berrypick.store.watch_series import upsert_watches

MAX_STORED_CARDS = 1500


def _upsert_channel(db: Connection, channel: ChannelIdentity) -> int:
    """Return the row number of `channel`, whose row gains any new identifier or name."""
    match = find_channel(db, channel)
    if match is None or match[1].name != channel.name:
        insert_channel_name(db, channel.name)
    if match is None:
        cursor = db.execute(
            "insert into derived_channels (name, id, handle) values (?, ?, ?)", channel
        )
        return int(cursor.lastrowid or 0)
    row_number, stored = match
    if stored != channel:
        db.execute(
            """update derived_channels
            set name = ?, id = coalesce(?, id), handle = coalesce(?, handle) where n = ?""",
            (*channel, row_number),
        )
    return row_number


def _record_subscription(db: Connection, channel: ChannelIdentity, at: float) -> None:
    db.execute(
        """update derived_channels set subscribed_at = min(coalesce(subscribed_at, :at), :at)
        where n = :n""",
        {"n": _upsert_channel(db, channel), "at": at},
    )


def _update_watch_series(db: Connection, play_ids: list[str]) -> None:
    """Copy the plays that are watches to the series. Shorts are left out: YouTube selects them."""
    rows = db.execute(
        """select p.started_at, v.channel_n, p.media_seconds from json_each(?)
        cross join derived_plays p on p.id = value cross join derived_videos v on v.n = p.video
        where p.watched and not v.short and v.channel_n is not null""",
        (json.dumps(play_ids),),
    )
    upsert_watches(db, rows.fetchall())


def _upsert_videos(db: Connection, events: Sequence[Played | Watched]) -> None:
    rows = []
    for event in events:
        video, channel = event.video, get_video_channel(event.video)
        columns = (video.id, event.title, video.channel, video.duration, video.category)
        rows.append((*columns, video.live, video.short, channel and _upsert_channel(db, channel)))
    db.executemany(
        """insert into derived_videos (id, title, channel, duration, category, live, short,
        channel_n) values (?, ?, ?, ?, ?, ?, ?, ?) on conflict (id) do update
        set title = coalesce(nullif(excluded.title, ''), title),
        channel = coalesce(excluded.channel, channel),
        channel_n = coalesce(excluded.channel_n, channel_n),
        duration = coalesce(excluded.duration, duration),
        category = coalesce(excluded.category, category),
        short = max(excluded.short, short)""",
        rows,
    )


@register_projection(Played)
def _upsert_play(db: Connection, event: Played, _: int) -> None:
    _upsert_videos(db, [event])
    db.execute(
        """insert into derived_plays (id, page_id, video, started_at, media_seconds, seconds,
        background_seconds, full_screen, skips, watched)
        values (?, ?, (select n from derived_videos where id = ?), ?, ?, ?, ?, ?, ?, ?)
        on conflict (id) do update set page_id = coalesce(page_id, excluded.page_id),
        media_seconds = excluded.media_seconds,
        seconds = excluded.seconds, background_seconds = excluded.background_seconds,
        full_screen = excluded.full_screen, skips = excluded.skips,
        watched = max(watched, excluded.watched)
        where excluded.media_seconds >= coalesce(media_seconds, 0)""",
        (
            event.play,
            event.page,
            event.video.id,
            event.at - event.seconds - event.background_seconds,
            event.media_seconds,
            event.seconds,
            event.background_seconds,
            event.full_screen,
            event.skips,
            event.watched,
        ),
    )
    record_activity(db, event)
    _update_watch_series(db, [event.play])
    if event.subscribed and (channel := get_video_channel(event.video)):
        _record_subscription(db, channel, event.at)


@register_run_projection(Watched)
def _insert_imported_watches(db: Connection, events: Sequence[Watched]) -> None:
    for batch in split_run(events, lambda event: event.video.id):
        _upsert_videos(db, batch)
        db.executemany(
            """insert or ignore into derived_plays (id, video, started_at, watched)
            values (?, (select n from derived_videos where id = ?), ?, 1)""",
            [(event.play, event.video.id, event.at) for event in batch],
        )
        _update_watch_series(db, [event.play for event in batch])


@register_projection(Subscribed)
def _insert_subscriptions(db: Connection, event: Subscribed, _: int) -> None:
    for channel in event.channels:
        _record_subscription(db, ChannelIdentity(channel.name, channel.id), event.at)


@register_projection(ListRead)
def _upsert_cards(db: Connection, event: ListRead, _: int) -> None:
    cards = [
        (result.title, video, channel)
        for result in event.results
        if (video := result.video)
        and not (video.short or video.live)
        and (channel := get_video_channel(video))
    ]
    if not cards:
        return
    page = db.execute("select surface from derived_pages where id = ?", (event.page,)).fetchone()
    from_subscriptions = bool(page) and page[0] == "subscriptions"
    for title, video, channel in cards:
        # Without a channel link, the name may be several channels' names, joined.
        if from_subscriptions and (video.channel_id or video.channel_handle):
            _record_subscription(db, channel, event.at)
        if video.started:
            db.execute("delete from derived_cards where id = ?", (video.id,))
        elif video.duration or video.paywalled:
            flags = (from_subscriptions, video.paywalled)
            db.execute(
                """insert into derived_cards (id, seen_at, title, channel, channel_id,
                channel_handle, duration, from_subscriptions, paywalled)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?) on conflict (id) do update
                set from_subscriptions = max(from_subscriptions, excluded.from_subscriptions),
                paywalled = max(paywalled, excluded.paywalled)""",
                (video.id, event.at, title, *channel, video.duration, *flags),
            )
    db.execute(
        "delete from derived_cards where n <= (select max(n) from derived_cards) - ?",
        (MAX_STORED_CARDS,),
    )


@register_projection(OffersSeen)
def _insert_offer_impressions(db: Connection, event: OffersSeen, _: int) -> None:
    db.executemany(
        "insert or ignore into derived_video_offers values (?, ?, ?, 0)",
        [(video, event.page, event.at) for video in event.videos],
    )


@register_projection(Dismissed)
def _record_dismissal(db: Connection, event: Dismissed, _: int) -> None:
    db.execute(
        "insert or replace into derived_video_offers values (?, ?, ?, 1)",
        (event.video, event.page, event.at),
    )
