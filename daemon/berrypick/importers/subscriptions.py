"""Parses Takeout's subscriptions CSV. Its header is translated, so columns are found by content."""

import csv
import io
import re
from collections.abc import Iterator

from berrypick.importers.records import ImportReport
from berrypick.importers.source_files import MeteredReader
from berrypick.importers.url_classifier import parse_channel_url
from berrypick.protocol.fields import MAX_RESULTS, MAX_TITLE
from berrypick.protocol.video import Channel, Subscribed

_CHANNEL_ID, _CHANNEL_URL = r"UC[\w-]{22}", r"https?://(?:www\.)?youtube\.com/channel/"
_DELIMITER = r"""["' ]*([,;\t|])["' ]*"""
_ADJACENT_ID_AND_URL = re.compile(
    rf"({_CHANNEL_ID}){_DELIMITER}{_CHANNEL_URL}\1|{_CHANNEL_URL}({_CHANNEL_ID}){_DELIMITER}\3".encode()
)


def detect_delimiter(head: bytes) -> str | None:
    """Return the CSV delimiter, or None if `head` does not start a subscriptions file."""
    match = _ADJACENT_ID_AND_URL.search(head[:8192])
    return (match[2] or match[4]).decode() if match else None


def _parse_channel_row(cells: list[str]) -> Channel | None:
    for index, cell in enumerate(cells):
        if channel_id := parse_channel_url(cell)[0]:
            others = (*cells[index + 1 :], *reversed(cells[:index]))
            name = next((other for other in others if other and other != channel_id), None)
            return Channel(name=name[:MAX_TITLE], id=channel_id) if name else None
    return None


def read_subscriptions(
    file: MeteredReader, delimiter: str, at: float, report: ImportReport
) -> Iterator[Subscribed]:
    text = io.TextIOWrapper(io.BufferedReader(file), encoding="utf-8-sig", newline="")
    rows = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    channels: list[Channel] = []
    try:
        for row in rows:
            file.mark_record_boundary()
            cells = [cell.strip() for cell in row]
            if any("\n" in cell and "/channel/" in cell for cell in cells):
                raise csv.Error("a quotation mark is not closed")
            if channel := _parse_channel_row(cells):
                channels.append(channel)
            elif any(re.search(_CHANNEL_ID, cell) for cell in cells):
                report.skipped["subscriptions with no name or URL"] += 1
            if len(channels) == MAX_RESULTS:
                yield Subscribed(at=at, channels=channels)
                channels = []
    except csv.Error as error:
        raise ValueError(f"line {rows.line_num}: {error}") from error
    if channels:
        yield Subscribed(at=at, channels=channels)
