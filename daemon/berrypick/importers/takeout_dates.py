"""Parses Takeout's timestamps: ISO 8601 in JSON, and localized text in HTML."""

import re
import time
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache, lru_cache

from berrypick.durations import HOUR
from berrypick.importers.records import ImportReport

_MAX_TIMESTAMP_LENGTH = 100
_TIME_OF_DAY = re.compile(r"(?<![\d.:])(\d\d?)([:.])([0-5]?\d)\2([0-5]?\d)(?![\d:])")
_TIME_WITH_UNITS = re.compile(
    r"(\d+) ?(?:h|시|นาฬิกา|ໂມງ) (\d+) ?(?:min|분|นาที|ນາທີ) (\d+) ?(?:s|초|วินาที|ວິນາທີ)"
)
_OFFSET = re.compile(r"\[?(?:GMT ?|UTC ?|(?<=[ \[]))([+−-])(\d\d?)(?:[:.]?(\d\d))?(?![\d:])\]?")
_ZONE = re.compile(r"(?<![A-Za-z])[A-ZİČ]{3,5}(?![A-Za-z])")
_TRANSLATED_ZONES = {"TSİ": "TRT", "SEČ": "CET", "SELČ": "CEST", "HNE": "EST", "HAE": "EDT"}
# Abbreviations shared by several zones, with the UTC offset in hours of the most populous.
_AMBIGUOUS_ZONES = {"IST": 5.5, "CST": -6, "BST": 1, "AST": -4}
# Languages whose dates have a month name or a 12-hour clock. Czech and others write the month
# as a number, and their names must not be matched: "srp" is August in Czech, July in Croatian.
_LANGUAGES_TEXT = """
af am ar as az be bn bs ca cy da de el en es et eu fr ga gl gu he hi hr hu hy id is it ja ka kk
km kn ko ky lo lv mk ml mn mr ms my nb ne nl or pa pl pt ro ru si sl sq sv sw ta te th tl tr uk
ur uz zh zu
"""
_MONTHS_TEXT = (
    "january february march april may june july august september october november december"
)
# Literal words of the date formats, such as "of", "at" and "year".
_LITERALS_TEXT = "de a à at e ko klo kl gada u thg г р ч ж во оны сарын թ 年 月 日"
_LITERALS = frozenset(_LITERALS_TEXT.split())
# Day periods and month abbreviations that dateparser's data lacks.
_EXTRA_TERMS = {
    "凌晨": "am",
    "清晨": "am",
    "中午": "pm",
    "晚上": "pm",
    "juill": "july",
    "अक्टू": "october",
}
# "Of" in Catalan and "in" in Hebrew are prefixes of the month name.
_MONTH_PREFIX = re.compile("^(?:d['’]|ב)")
_TOKEN = re.compile(r"\d+|[^\s\d,،/()\[\]-]+")
_IGNORED_PUNCTUATION = re.compile(r"(?<=[^\W\d])\. (?=[^\W\d]\.)|(?<!\d)\.|[\u200e\u200f׳॰]")
_NON_ASCII_DIGIT = re.compile(r"(?![0-9])\d")
_BUDDHIST_ERA_OFFSET = 543


def _tokenize_date(text: str) -> list[str]:
    text = _IGNORED_PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())
    return _TOKEN.findall(text.replace(".", " "))


@cache
def _load_terms() -> dict[str, dict[str, set[str]]]:
    """Map each word to its meanings (a month, "am" or "pm"), and each of those to its languages."""
    from dateparser.languages.loader import default_loader

    terms: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for language in _LANGUAGES_TEXT.split():
        names = default_loader.get_locale(language).info
        for meaning in (*_MONTHS_TEXT.split(), "am", "pm"):
            for name in names.get(meaning, ()):
                terms[" ".join(_tokenize_date(name))][meaning].add(language)
    for word, meaning in _EXTRA_TERMS.items():
        terms[word][meaning].add("")
    return dict(terms)


def _translate_word(word: str, has_ordinal_day: bool) -> str | None:
    """Return None if `word` is unknown, or its meaning depends on the language."""
    meanings = _load_terms().get(_MONTH_PREFIX.sub("", word), {})
    if len(meanings) > 1 and any("hr" in languages for languages in meanings.values()):
        # "5. lip 2025." is June in Croatian, and "5 lip 2025" is July in Polish.
        meanings = {k: v for k, v in meanings.items() if ("hr" in v) == has_ordinal_day}
    return next(iter(meanings)) if len(meanings) == 1 else None


@lru_cache(maxsize=64)
def _parse_date(text: str) -> tuple[float, str | None] | None:
    """Return midnight UTC of the date in `text`, and its day period: "am", "pm" or None.

    dateparser's own parser is not used: it takes the first language that knows the words.
    """
    tokens = _tokenize_date(text)
    numbers = [int(token) for token in tokens if token.isdecimal()]
    words = (token for token in tokens if not token.isdecimal() and token not in _LITERALS)
    meanings = [_translate_word(word, bool(re.match(r"\d+\. ", text))) for word in words]
    periods = [meaning for meaning in meanings if meaning in ("am", "pm")]
    try:
        months = [_MONTHS_TEXT.split().index(m or "") + 1 for m in meanings if m not in periods]
        if months:
            (month,), (day, year) = months, sorted(numbers)
        elif numbers and numbers[0] > 31:
            year, month, day = numbers
        elif re.search(r"\d/.* [AP]M\b", text):
            month, day, year = numbers
        else:
            day, month, year = numbers
        year += 2000 if year < 100 and not months else 0
        year -= _BUDDHIST_ERA_OFFSET if year > 2500 else 0
        midnight = datetime(year, month, day, tzinfo=UTC).timestamp()
    except (ValueError, OverflowError):
        return None
    return (midnight, next(iter(periods), None)) if 1990 <= year < 2200 else None


def _convert_to_unix_time(value: datetime) -> float:
    return value.replace(tzinfo=value.tzinfo or UTC).timestamp()


@lru_cache(maxsize=64)
def _get_utc_offset_hours(zone: str) -> float | None:
    from dateparser.timezone_parser import pop_tz_offset_from_string

    _, timezone = pop_tz_offset_from_string(f"12:00 {_TRANSLATED_ZONES.get(zone, zone)}")
    return None if timezone is None else timezone.utcoffset(None).total_seconds() / HOUR


def _split_time_zone(text: str, report: ImportReport) -> tuple[str, float]:
    """Return `text` without its time zone, and the zone's UTC offset in hours (default 0)."""
    if match := _OFFSET.search(text):
        magnitude = int(match[2]) + int(match[3] or 0) / 60
        return text.replace(match[0], " "), magnitude if match[1] == "+" else -magnitude
    for zone in _ZONE.findall(text):
        hours: float | None
        if zone not in _AMBIGUOUS_ZONES:
            hours = _get_utc_offset_hours(zone)
        elif zone in time.tzname:
            hours = -(time.timezone if zone == time.tzname[0] else time.altzone) / HOUR
        else:
            hours = 8 if zone == "CST" and "年" in text else _AMBIGUOUS_ZONES[zone]
            report.add_note(f"{zone} was taken as UTC{hours:+g}. A JSON export has exact times.")
        if hours is not None:
            return text.replace(zone, " "), hours
    return text, 0


def parse_timestamp(text: str, report: ImportReport) -> float | None:
    """Return `text` as Unix time, or None if it is invalid. The default time zone is UTC."""
    try:
        return _convert_to_unix_time(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        if len(text) > _MAX_TIMESTAMP_LENGTH:
            return None
    text = _NON_ASCII_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    text, offset_hours = _split_time_zone(_TIME_WITH_UNITS.sub(r"\1:\2:\3", text), report)
    time_matches = list(_TIME_OF_DAY.finditer(text))
    if not time_matches or (hour := int(time_matches[-1][1])) > 23:
        return None
    time_match = time_matches[-1]
    if not (
        parsed := _parse_date(f"{text[: time_match.start()]} {text[time_match.end() :]}".strip())
    ):
        return None
    midnight, period = parsed
    if period and hour <= 12:
        hour = hour % 12 + 12 * (period == "pm")
    return midnight + (hour - offset_hours) * HOUR + int(time_match[3]) * 60 + int(time_match[4])
