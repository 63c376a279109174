"""Streams the records of Google Takeout's activity files, in JSON and HTML."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, TYPE_CHECKING

import msgspec

from berrypick.importers.source_files import MeteredReader

if TYPE_CHECKING:
    from lxml.etree import _Element

RECORD_START = re.compile(r"""(?=<div\s+class\s*=\s*["']?outer-cell)""")
_CHUNK_CHARACTERS = 64 * 1024
_MAX_NESTING_DEPTH = 32
_DEPTH_CHANGES = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


class NamedLink(msgspec.Struct):
    name: str | None = None
    url: str | None = None


class ActivityRecord(msgspec.Struct, rename="camel"):
    """`title` includes a translated verb. `link_text` (HTML only) is the title without it."""

    time: str = ""
    header: str | None = None
    title: str | None = None
    title_url: str | None = None
    subtitles: list[NamedLink] | None = None
    details: list[NamedLink] | None = None
    products: list[str] | None = None
    link_text: str | None = None


def _iterate_json_array(array: IO[bytes]) -> Iterator[object]:
    """Yield the items of `array`. `ijson.items` needs memory quadratic in the nesting depth."""
    import ijson

    depth, builder = 0, ijson.ObjectBuilder()
    # Without `use_float`, a number of thousands of digits crashes the parser.
    for event, value in islice(ijson.basic_parse(array, use_float=True), 1, None):
        depth += _DEPTH_CHANGES.get(event, 0)
        if depth > _MAX_NESTING_DEPTH:
            raise ValueError(f"a record is nested more than {_MAX_NESTING_DEPTH} deep")
        if depth >= 0:
            builder.event(event, value)
        if depth == 0:
            yield builder.value
            builder = ijson.ObjectBuilder()


def read_json_records(file: MeteredReader) -> Iterator[ActivityRecord]:
    import ijson

    buffered = io.BufferedReader(file)
    if buffered.peek().startswith(codecs.BOM_UTF8):
        buffered.read(len(codecs.BOM_UTF8))
    try:
        for item in _iterate_json_array(buffered):
            file.mark_record_boundary()
            try:
                yield msgspec.convert(item, ActivityRecord)
            except msgspec.ValidationError:
                header = item.get("header") if isinstance(item, dict) else None
                yield ActivityRecord(header=header if isinstance(header, str) else None)
    except ijson.JSONError as error:
        # The lines after the first quote the file.
        cause = str(error).splitlines()[0]
        raise ValueError(f"it is not valid JSON ({cause}). Download it again.") from error


def read_html_records(file: MeteredReader) -> Iterator[ActivityRecord]:
    from lxml import etree

    # Each record is parsed alone, since libxml2 keeps all of a document that is streamed to it.
    for markup in _split_html_records(file):
        file.mark_record_boundary()
        root = etree.HTML(markup)
        yield ActivityRecord() if root is None else _parse_html_record(root)


def _split_html_records(file: MeteredReader) -> Iterator[str]:
    text, remainder = io.TextIOWrapper(io.BufferedReader(file), encoding="utf-8-sig"), ""
    while chunk := text.read(_CHUNK_CHARACTERS):
        *complete, remainder = RECORD_START.split(remainder + chunk)
        yield from filter(RECORD_START.match, complete)
    if RECORD_START.match(remainder):
        yield remainder


def _get_text(element: "_Element") -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def _split_lines(cell: "_Element") -> Iterator[tuple[str, "_Element | None"]]:
    """Yield the text and the first element of each `<br>`-separated line in `cell`."""
    text, first_element = cell.text or "", None
    for child in cell:
        if child.tag == "br":
            yield " ".join(text.split()), first_element
            text, first_element = "", None
        elif isinstance(child.tag, str):
            text += _get_text(child)
            first_element = child if first_element is None else first_element
        text += child.tail or ""
    yield " ".join(text.split()), first_element


def _parse_caption(caption: "_Element") -> tuple[list[str], list[NamedLink]]:
    """Return the products, which come first, and the details, the only other part with no link."""
    parts: list[list[tuple[str, _Element | None]]] = []
    for text, element in _split_lines(caption):
        if element is not None and element.tag == "b":
            parts.append([])
        elif parts and text:
            parts[-1].append((text, element))
    plain = (part for part in parts[1:] if all(element is None for _, element in part))
    products = [text for part in parts[:1] for text, _ in part]
    return products, [NamedLink(text) for part in plain for text, _ in part]


def _parse_html_record(root: "_Element") -> ActivityRecord:
    activity = ActivityRecord()
    for cell in root.iter("div"):
        class_names = cell.get("class", "")
        if "header-cell" in class_names:
            activity.header = _get_text(cell)
        elif "typography--caption" in class_names:
            activity.products, activity.details = _parse_caption(cell)
        elif "content-cell" in class_names and not activity.time:
            lines = [line for line in _split_lines(cell) if line[0]]
            if len(lines) < 2:
                continue
            (activity.title, link), *middle, (activity.time, _) = lines
            if link is not None:
                activity.title_url, activity.link_text = link.get("href"), _get_text(link)
            activity.subtitles = [
                NamedLink(name, a.get("href")) for name, a in middle if a is not None
            ]
    return activity
