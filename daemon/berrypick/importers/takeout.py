"""Converts Takeout activity to import records. Its text is translated, so URLs give the type."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from math import inf

from berrypick.activity_periods import IDLE_SECONDS
from berrypick.durations import DAY
from berrypick.importers.records import ImportedSearch, ImportedVisit, ImportRecord, ImportReport
from berrypick.importers.takeout_dates import parse_timestamp
from berrypick.importers.takeout_products import get_unsupported_product
from berrypick.importers.takeout_records import ActivityRecord
from berrypick.importers.url_classifier import UrlClassifier, parse_channel_url, parse_video_url
from berrypick.protocol.fields import MAX_TIMESTAMP, MAX_TITLE
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.video import Video, Watched
from berrypick.tasks.model import VIDEO_SITE
from berrypick.text.urls import get_host

_SEARCH_TRAIL_ID = "takeout"
_SAMPLE_SIZE = 200
_DATE_SAMPLE_SIZE = 20
_MIN_TITLES_TO_INFER_VERB = 8
_MAX_SEARCH_TO_WATCH_SECONDS = 180
_WATCHED = re.compile(
    r"(?:Watched|Has visto|Vous avez regardé|Hai guardato|Assistiu a|Obejrzano:|Đã xem)\s(.+)"
    r"|(?:已观看|观看了|已觀看)\s?(.+)"
    r"|(.+?)\s?(?:\sangesehen|\sbekeken|\sadlı videoyu izlediniz"
    r"|を視聴しました|을\(를\) 시청했습니다\.?)",
    re.DOTALL,
)


def _find_common_prefix(texts: set[str]) -> str:
    shared = takewhile(lambda characters: len(set(characters)) == 1, zip(*texts, strict=False))
    return re.sub(r"(?a)\w+$", "", "".join(characters[0] for characters in shared))


class _WatchTitleParser:
    """Strips the verb "Watched" from titles.

    In an unknown language, the verb is the common prefix and suffix of the sample `titles`.
    """

    def __init__(self, titles: set[str]) -> None:
        match_count = sum(bool(_WATCHED.fullmatch(title)) for title in titles)
        self._is_known_language = match_count * 3 >= len(titles) > 0
        self._prefix = self._suffix = ""
        if len(titles) >= _MIN_TITLES_TO_INFER_VERB:
            self._prefix = _find_common_prefix(titles)
            self._suffix = _find_common_prefix({title[::-1] for title in titles})[::-1]

    def parse_title(self, record: ActivityRecord) -> str | None:
        """Return the video's title, or None if `record` has another verb, such as "Liked"."""
        full_title = record.title or ""
        if match := _WATCHED.fullmatch(full_title):
            return record.link_text or match[match.lastindex or 0]
        if self._is_known_language:
            return None
        return record.link_text or full_title.removeprefix(self._prefix).removesuffix(self._suffix)


def _convert_watch(
    record: ActivityRecord, at: float, video: Video, title: str
) -> Iterator[ImportRecord]:
    if channel := next(iter(record.subtitles or []), None):
        video.channel = (channel.name or "")[:MAX_TITLE] or None
        video.channel_id, video.channel_handle = parse_channel_url(channel.url or "")
    title = title.strip()[:MAX_TITLE]
    yield Watched(at=at, play=create_stable_id(at, video.id), video=video, title=title)
    url, max_delay_seconds = record.title_url or "", _MAX_SEARCH_TO_WATCH_SECONDS
    yield ImportedVisit(
        at=at,
        trail_id=VIDEO_SITE,
        url=url,
        title=title,
        max_delay_seconds=max_delay_seconds,
        is_inferred=True,
    )


def _convert_record(
    record: ActivityRecord, at: float, title_parser: _WatchTitleParser, classifier: UrlClassifier
) -> list[ImportRecord] | str:
    """Return the import records for `record`, or the reason for skipping it."""
    header, raw_url = record.header or "", record.title_url or ""
    url = classifier.unwrap_redirect(raw_url)
    is_chrome = "Chrome" in (header, *(record.products or []))
    if site_and_query := classifier.parse_search(url):
        site, query = site_and_query
        # What Chrome visited next need not have come from the search.
        trail_id = "" if is_chrome else VIDEO_SITE if site == VIDEO_SITE else _SEARCH_TRAIL_ID
        if get_host(url) != "music.youtube.com" and header != "YouTube Music":
            return [ImportedSearch(at=at, trail_id=trail_id, site=site, query=query, url=url)]
    if header == "YouTube Music" or get_host(url) == "music.youtube.com":
        return "YouTube Music"
    if is_chrome:
        return "other browsing"
    video = parse_video_url(raw_url) if header.startswith("YouTube") or not header else None
    has_google_detail = any("Google" in (detail.name or "") for detail in record.details or [])
    if any(map(classifier.is_ad, {raw_url, url})) or (video and has_google_detail):
        return "ads"
    if video:
        if (title := title_parser.parse_title(record)) is None:
            return "neither a search nor a watch"
        if raw_url in (record.title or ""):
            return "videos that were removed or made private"
        return list(_convert_watch(record, at, video, title))
    if header.startswith("YouTube"):
        return "neither a search nor a watch" if url else "videos that were removed or made private"
    if not url:
        return "neither a search nor a watch"
    trail_id = _SEARCH_TRAIL_ID
    if re.match(r"https?://(?:www\.)?google\.[a-z.]+/search\?", url):
        return [ImportedSearch(at=at, trail_id=trail_id)]
    title = record.link_text if record.link_text and url not in record.link_text else ""
    return [
        ImportedVisit(
            at=at, trail_id=trail_id, url=url, title=title, max_delay_seconds=IDLE_SECONDS
        )
    ]


def _filter_supported(
    records: Iterator[ActivityRecord], report: ImportReport
) -> Iterator[ActivityRecord]:
    for record in records:
        if product := get_unsupported_product(record):
            report.skipped[f"activity of an unsupported product, {product[:40]!r}"] += 1
        else:
            yield record


def read_activity(
    records: Iterator[ActivityRecord], classifier: UrlClassifier, report: ImportReport
) -> Iterator[ImportRecord]:
    records = _filter_supported(records, report)
    sample = list(islice(records, _SAMPLE_SIZE))
    title_parser = _WatchTitleParser(
        {r.title for r in sample if r.title and parse_video_url(r.title_url or "")}
    )
    if sample and all(
        parse_timestamp(record.time, report) is None for record in sample[:_DATE_SAMPLE_SIZE]
    ):
        raise ValueError(
            f"its dates, such as {sample[0].time[:100]!r}, cannot be read. Export it as JSON."
        )
    previous_time = inf
    for record in chain(sample, records):
        at = parse_timestamp(record.time, report)
        if at and record.link_text:
            # HTML lists the newest first, and a month name can be ambiguous across languages.
            if at > previous_time + DAY:
                report.add_note(
                    "Some dates are out of order, so perhaps misread. JSON has exact ones."
                )
            previous_time = at
        if at is None or not 0 < at < MAX_TIMESTAMP:
            report.skipped["records with no readable date"] += 1
        elif isinstance(converted := _convert_record(record, at, title_parser, classifier), str):
            report.skipped[converted] += 1
        else:
            yield from converted
