"""Queries on YouTube plays, cards and channels. Each is bounded and uses an index."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from berrypick.durations import DAY
from berrypick.protocol.video import Video
from berrypick.store.channels import ChannelIdentity
from berrypick.store.database import Connection
from berrypick.text.stemming import stem_word
from berrypick.text.terms import STOP_WORDS, tokenize_text

_MAX_IGNORED_IMPRESSIONS = 2
# Snowball keeps the plural of a word without vowels, such as "crdts".
_ACRONYM_PLURAL_PATTERN = re.compile(r"^([b-df-hj-np-tv-xz]{2,8})(?<!s)s$")
# These describe a video's form, and not its subject.
_FORMAT_WORD_TEXT = "video videos clip talk guy one explained explanation tutorial youtube please"
_NON_TOPIC_WORDS = STOP_WORDS.union(_FORMAT_WORD_TEXT.split())


class WatchRecord(NamedTuple):
    at: float
    channel: str | None
    category: str | None
    video_id: str


class VideoRecord(NamedTuple):
    """A video, and when it was last watched, seen or published."""

    id: str
    title: str
    channel: str | None
    duration: float | None
    at: float


def _stem_title_term(term: str) -> str:
    return stem_word(_ACRONYM_PLURAL_PATTERN.sub(r"\1", term))


@lru_cache(maxsize=1024)
def extract_topic_terms(text: str) -> Mapping[str, str]:
    """Return the terms of `text` that name its subject, by stem."""
    terms = (term for term in tokenize_text(text) if len(term) > 1)
    return {_stem_title_term(term): term for term in terms if term not in _NON_TOPIC_WORDS}


def has_play(db: Connection, play: str) -> bool:
    return bool(db.execute("select 1 from derived_plays where id = ?", (play,)).fetchone())


def get_latest_watches(db: Connection, before: float, limit: int) -> list[WatchRecord]:
    """Return the last `limit` watches, newest first, less Shorts, which YouTube selects."""
    rows = db.execute(
        """select p.started_at, v.channel, v.category, v.id
        from (select started_at, video from derived_plays where watched and started_at < ?
            order by started_at desc limit ?) p
        join derived_videos v on v.n = p.video where not v.short order by p.started_at desc""",
        (before, limit),
    )
    return list(map(WatchRecord._make, rows))


def get_played_video(db: Connection, video: str, at: float) -> VideoRecord | None:
    """Return the record of `video` with the time `at`, if it was played."""
    row = db.execute(
        "select id, title, channel, duration, ? from derived_videos where id = ?",
        (at, video),
    ).fetchone()
    return VideoRecord._make(row) if row else None


def get_latest_cards(db: Connection, before: float, limit: int) -> list[VideoRecord]:
    rows = db.execute(
        """select id, title, channel, duration, seen_at from derived_cards
        where seen_at < ? order by n desc limit ?""",
        (before, limit),
    )
    return list(map(VideoRecord._make, rows))


def get_subscription_cards(
    db: Connection, since: float, before: float, limit: int
) -> list[tuple[VideoRecord, ChannelIdentity]]:
    """Return the latest cards seen in the subscriptions feed, which lists new uploads."""
    rows = db.execute(
        """select id, title, channel, duration, seen_at, channel_id, channel_handle
        from derived_cards where from_subscriptions and seen_at > ? and seen_at < ?
        order by seen_at desc, n limit ?""",
        (since, before, limit),
    )
    return [(VideoRecord._make(row[:5]), ChannelIdentity(row[2], *row[5:])) for row in rows]


def get_watch_days(
    db: Connection, videos: Iterable[str], since: float, before: float
) -> dict[str, int]:
    """Return on how many days each of `videos` was watched. Days count back from `before`."""
    rows = db.execute(
        """select v.id, count(distinct cast((?3 - p.started_at) / ?4 as integer))
        from derived_videos v join derived_plays p indexed by plays_by_video on p.video = v.n
        where v.id in (select value from json_each(?1))
        and p.watched and p.started_at > ?2 and p.started_at < ?3 group by v.id""",
        (json.dumps(list(videos)), since, before, DAY),
    )
    return dict(rows.fetchall())


def get_video_details(db: Connection, videos: Iterable[str]) -> dict[str, Video]:
    """Return, by id, the stored metadata of those `videos` that were played or seen as a card."""
    rows = db.execute(
        """select id, channel, channel_id, channel_handle, duration, 0, 0 from derived_cards
        where id in (select value from json_each(?1))
        union all select v.id, v.channel, c.id, c.handle, v.duration, v.live, v.short
        from derived_videos v left join derived_channels c on c.n = v.channel_n
        where v.id in (select value from json_each(?1))""",
        (json.dumps(list(videos)),),
    )
    return {
        video_id: Video(
            id=video_id,
            channel=channel,
            channel_id=channel_id,
            channel_handle=handle,
            duration=duration,
            live=bool(live),
            short=bool(short),
        )
        for video_id, channel, channel_id, handle, duration, live, short in rows
    }


def filter_paywalled(db: Connection, videos: Iterable[str]) -> set[str]:
    """Return the `videos` whose card was seen with a members-only or purchase badge."""
    rows = db.execute(
        "select id from derived_cards where id in (select value from json_each(?)) and paywalled",
        (json.dumps(list(videos)),),
    )
    return {video for (video,) in rows}


def filter_played(db: Connection, videos: Iterable[str], before: float) -> set[str]:
    rows = db.execute(
        """select id from derived_videos v where id in (select value from json_each(?))
        and exists (select 1 from derived_plays where video = v.n and started_at < ?)""",
        (json.dumps(list(videos)), before),
    )
    return {video for (video,) in rows}


def filter_declined(db: Connection, videos: Iterable[str], page: str, before: float) -> set[str]:
    """Return the `videos` that were dismissed, or offered twice on pages other than `page`."""
    rows = db.execute(
        """select video_id from derived_video_offers
        where video_id in (select value from json_each(?))
        and at <= ? and (dismissed or page_id != ?)
        group by video_id having max(dismissed) or count(*) >= ?""",
        (json.dumps(list(videos)), before, page, _MAX_IGNORED_IMPRESSIONS),
    )
    return {video for (video,) in rows}
