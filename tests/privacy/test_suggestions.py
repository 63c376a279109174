"""A site's related searches are excluded, erased and exported like other text."""

from berrypick.privacy.exclusions import Exclusions
from berrypick.protocol.capture import Suggestion, SuggestionsRead
from berrypick.protocol.settings import Settings
from berrypick.search_log.events_to_sessions import iterate_sessions
from berrypick.search_log.session_to_events import SessionConverter
from berrypick.store.read_only import open_read_only
from tests.support import NEW_YEAR, make_search_events, query_database, run_cli
from tests.support.history_fixtures import find_files_containing, store_events

SUGGESTIONS = [Suggestion(query="knee arthroscopy"), Suggestion(query="Why run?", kind="question")]


def make_events():
    opened, listed = make_search_events("running", NEW_YEAR)
    listed.reader = "fallback"
    suggested = SuggestionsRead(at=NEW_YEAR + 1, page=opened.page, suggestions=SUGGESTIONS)
    return opened, listed, suggested


def test_an_excluded_word_removes_only_its_suggestion():
    exclusions = Exclusions(Settings(excluded_words=["Arthroscopy"]))
    assert exclusions.filter_event(make_events()[2]).suggestions == SUGGESTIONS[1:]


def test_forget_erases_only_the_matching_suggestion(home):
    store_events(home, make_events())
    run_cli("forget", "--match", "arthroscopy", "--yes")
    assert not find_files_containing(home, "arthroscopy")
    assert find_files_containing(home, "Why run?")
    assert query_database(home, "select query, reader from pages") == [
        {"query": "running", "reader": "fallback"}
    ]


def test_suggestions_and_reader_round_trip_through_a_search_log(home):
    store_events(home, make_events())
    with open_read_only(home.database_path) as db:
        (session,) = iterate_sessions(db)
    (_, listed, suggested), _ = SessionConverter().convert_session(session)
    assert (listed.reader, suggested.suggestions) == ("fallback", SUGGESTIONS)
