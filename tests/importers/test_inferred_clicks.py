"""Older browsers store no source (`from_visit` is 0) for a click on another origin."""

import sqlite3
from contextlib import closing

import pytest

from berrypick.importers.history_import import import_history
from tests.importers.test_history_import import GOOGLE, ignore_progress
from tests.support import NEW_YEAR
from tests.support.history_fixtures import find_files_containing, query_column

LINK, TYPED, BOOKMARK, REDIRECT = 1, 2, 3, 6
SEARCH = (0, GOOGLE + "how+to+read+tide+tables", "", TYPED, 0)
RESULT = "https://coast.example/guide"
TITLE = "Reading a tide table"


def import_visits(home, tmp_path, visits):
    """Each of `visits` is (seconds, URL, title, visit type, parent id). Return the opened URLs."""
    with closing(sqlite3.connect(path := tmp_path / "places.sqlite")) as db, db:
        db.execute("create table moz_places (id, url, title)")
        db.execute(
            "create table moz_historyvisits (id, place_id, visit_date, visit_type, from_visit)"
        )
        for n, (seconds, url, title, visit_type, parent) in enumerate(visits, 1):
            db.execute("insert into moz_places values (?, ?, ?)", (n, url, title))
            db.execute(
                "insert into moz_historyvisits values (?1, ?1, ?2, ?3, ?4)",
                (n, (NEW_YEAR + seconds) * 10**6, visit_type, parent),
            )
    import_history(home, [path], ignore_progress)
    return query_column(home, "select url from visits order by opened_at")


CLEAR_CASES = {
    "title covers query": ([(9, RESULT, TITLE, LINK, 0)], [RESULT]),
    "URL covers query": ([(9, RESULT + "/tide-table", "", LINK, 0)], [RESULT + "/tide-table"]),
    "title after redirect": (
        [(9, RESULT, "", LINK, 0), (9.2, RESULT + "/en", TITLE, REDIRECT, 2)],
        [RESULT],
    ),
    "engine redirect": ([(9, f"https://www.google.com/url?q={RESULT}", "", LINK, 0)], [RESULT]),
    "second result": (
        [
            (9, RESULT, TITLE, LINK, 0),
            (20, RESULT + "/next", TITLE, LINK, 2),
            (90, "https://port.example/", "Tide tables", LINK, 0),
        ],
        [RESULT, "https://port.example/"],
    ),
}
UNCLEAR_URL = "https://unclear.example/"
UNCLEAR_CASES = {
    "unrelated title": [(9, UNCLEAR_URL, "Your invoice", LINK, 0)],
    "one word of three": [(9, UNCLEAR_URL, "Oak tables", LINK, 0)],
    "late": [(301, UNCLEAR_URL, TITLE, LINK, 0)],
    "typed": [(9, UNCLEAR_URL, TITLE, TYPED, 0)],
    "bookmark": [(9, UNCLEAR_URL, TITLE, BOOKMARK, 0)],
    "other source": [(9, UNCLEAR_URL, TITLE, LINK, 77)],
    "after other browsing": [
        (5, "https://mail.example/", "Inbox", TYPED, 0),
        (9, UNCLEAR_URL, TITLE, LINK, 0),
    ],
    "after activity in another tab": [
        (5, "https://forum.example/2", "Forum", LINK, 77),
        (9, UNCLEAR_URL, TITLE, LINK, 0),
    ],
    "after another search": [
        (5, GOOGLE + "pasta", "", TYPED, 0),
        (9, UNCLEAR_URL, TITLE, LINK, 0),
    ],
    "navigation within a site": [
        (5, UNCLEAR_URL, "Welcome", LINK, 0),
        (9, UNCLEAR_URL + "2", TITLE, LINK, 0),
    ],
}


@pytest.mark.parametrize("case", CLEAR_CASES)
def test_a_click_with_clear_evidence_is_linked(home, tmp_path, case):
    visits, expected = CLEAR_CASES[case]
    assert import_visits(home, tmp_path, [SEARCH, *visits]) == expected


@pytest.mark.parametrize("case", UNCLEAR_CASES)
def test_a_click_with_unclear_evidence_is_not_stored(home, tmp_path, case):
    assert import_visits(home, tmp_path, [SEARCH, *UNCLEAR_CASES[case]]) == []
    assert find_files_containing(home, "unclear.example") == []
