"""Parses videos from YouTube's Atom feeds and from the `ytInitialData` JSON in its pages.

Shorts, ads, playlists, live streams and members-only videos are skipped: none is ever offered.
"""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from xml.etree import ElementTree

from berrypick.errors import BerrypickError
from berrypick.protocol.fields import MAX_TITLE
from berrypick.store.videos import VideoRecord

_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "yt": "http://www.youtube.com/xml/schemas/2015"}
_INITIAL_DATA_PATTERN = re.compile(
    r"""(?:ytInitialData\W{0,3}\s*=|\sid=["']?yt-initial-data["']?(?:\s[^<>]{0,300})?>)\s*(?=\{)"""
)
_DURATION_PATTERN = re.compile(r"\d{1,3}(?::\d\d){1,2}")
_VIDEO_ID_PATTERN = re.compile(r"[\w-]{11}", re.ASCII)
_MEMBERS_ONLY_STYLES = ("BADGE_MEMBERS_ONLY", "BADGE_STYLE_TYPE_MEMBERS_ONLY")
_AD_KEYS = {"adSlotRenderer", "searchPyvRenderer", "promotedVideoRenderer"}


def parse_feed(text: str) -> list[VideoRecord]:
    """Return the uploads in the Atom feed `text`. Each record's `at` is its publication time."""
    try:
        feed = ElementTree.fromstring(text)
        if feed.tag != f"{{{_NAMESPACES['']}}}feed":
            raise ValueError("the root element is not an Atom `feed`")
        return [
            VideoRecord(
                video_id,
                entry.findtext("title", "", _NAMESPACES)[:MAX_TITLE],
                entry.findtext("author/name", "", _NAMESPACES)[:MAX_TITLE] or None,
                None,
                datetime.fromisoformat(entry.findtext("published", "", _NAMESPACES)).timestamp(),
            )
            for entry in feed.iterfind("entry", _NAMESPACES)
            if _VIDEO_ID_PATTERN.fullmatch(
                video_id := entry.findtext("yt:videoId", "", _NAMESPACES)
            )
            and not any(
                "/shorts/" in link.get("href", "") for link in entry.iterfind("link", _NAMESPACES)
            )
        ]
    except (ElementTree.ParseError, ValueError) as error:
        raise BerrypickError(f"Not a YouTube feed: {error}") from error


def parse_page(html: str, at: float) -> list[VideoRecord]:
    start = _INITIAL_DATA_PATTERN.search(html)
    if start is None:
        raise BerrypickError("Not a YouTube page: it holds no `ytInitialData`.")
    try:
        return extract_videos(json.JSONDecoder().raw_decode(html, start.end())[0], at)
    except (ValueError, RecursionError) as error:
        raise BerrypickError(f"The page's `ytInitialData` is damaged: {error}") from error


def extract_videos(data: object, at: float) -> list[VideoRecord]:
    """Return the videos in `data`, in order, each with the time `at` (Unix time)."""
    videos: dict[str, VideoRecord] = {}
    for card in _find_values(data, "videoRenderer", "lockupViewModel"):
        if any(
            style in _MEMBERS_ONLY_STYLES for style in _find_values(card, "badgeStyle", "style")
        ):
            continue
        video_id = _find_text(card, "contentId") or _find_text(card, "videoId")
        title = _find_text(card, "title", "content") or _find_text(card, "title", "text")
        badges = (
            _find_text(badge, "text") for badge in _find_values(card, "thumbnailBadgeViewModel")
        )
        duration_text = next(
            filter(
                _DURATION_PATTERN.fullmatch, [_find_text(card, "lengthText", "simpleText"), *badges]
            ),
            0,
        )
        if title and isinstance(duration_text, str) and _VIDEO_ID_PATTERN.fullmatch(video_id):
            seconds = sum(
                int(part) * 60**i for i, part in enumerate(reversed(duration_text.split(":")))
            )
            if not _find_text(card, "navigationEndpoint", "reelWatchEndpoint", "videoId"):
                videos.setdefault(
                    video_id, VideoRecord(video_id, title, _find_channel(card), seconds, at)
                )
    return list(videos.values())


def _find_channel(card: object) -> str | None:
    # A lone row has the channel first if it has three parts. With two, it is views and age.
    rows = [row for row in _find_values(card, "metadataParts") if isinstance(row, list)]
    byline = (
        _find_text(rows[0], "content")
        if len(rows) > 1 or (rows and len(rows[0]) > 2)
        else _find_text(card, "longBylineText", "text")
    )
    return byline or None


def _find_values(data: object, *keys: str) -> Iterator[Any]:
    """Yield the values of `keys` at any depth of `data`, outside ads."""
    if isinstance(data, dict):
        for key, value in data.items():
            if key in keys:
                yield value
            elif key not in _AD_KEYS and isinstance(value, dict | list):
                yield from _find_values(value, *keys)
    elif isinstance(data, list):
        for value in data:
            yield from _find_values(value, *keys)


def _find_text(data: object, *path: str) -> str:
    """Follow the keys in `path`, each at any depth, and return the string there, if any."""
    for key in path:
        direct = isinstance(data, dict) and data.get(key)
        data = direct or next(_find_values(data, key), None)
    return data[:MAX_TITLE] if isinstance(data, str) else ""
