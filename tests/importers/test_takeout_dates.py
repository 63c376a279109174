"""`takeout_dates.json` is the output of `Intl.DateTimeFormat` for `EXPECTED_TIMES`, by locale.

The options were `{dateStyle: "medium", timeStyle: "long", timeZone: "UTC"}`.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from berrypick.importers.records import ImportReport
from berrypick.importers.takeout_dates import parse_timestamp

DATES_BY_LOCALE = json.loads(Path(__file__).with_name("takeout_dates.json").read_bytes())
EXPECTED_TIMES = [
    datetime(2025, month, 5 if month % 2 else 23, hour, 7, 9, tzinfo=UTC).timestamp()
    for month, hour in enumerate([17, 0, 12, 9, 21, 4] * 2, 1)
]
# These use the month names of another calendar.
REJECTED_LOCALES = {"fa", "si"}


@pytest.mark.parametrize("locale", DATES_BY_LOCALE)
def test_every_month_is_parsed_correctly_or_the_locale_is_rejected(locale):
    expected = [None] * 12 if locale in REJECTED_LOCALES else EXPECTED_TIMES
    assert [parse_timestamp(text, ImportReport()) for text in DATES_BY_LOCALE[locale]] == expected


@pytest.mark.parametrize(
    "text", ["5 Mar 2024, 9:04:07 xyz UTC", "5 Mar 2024, 9:04:07 QQQ", "31.02.2024, 9:04:07"]
)
def test_an_unknown_word_or_an_invalid_day_is_rejected(text):
    assert parse_timestamp(text, ImportReport()) is None
