import time

from berrypick.durations import DAY
from tests.support import NEW_YEAR, query_database


def get_scope(preview):
    return preview.get_attributes("button", "value", name="scope")[0]


def test_confirming_a_retention_erases_what_it_previewed(home, session, search):
    search("long ago", time.time() - 30 * DAY - 600)
    search("violin strings", time.time() - 29 * DAY)
    preview = session.post("forget", retention_days=30)
    assert "long ago" in preview.text
    session.post("erase", scope=get_scope(preview), retention_days=30)
    assert query_database(home, "select query from pages") == [{"query": "violin strings"}]
    assert home.load_settings().retention_days == 30


def test_text_inside_longer_words_is_erased_on_request(home, session, search):
    search("vacation in spain", NEW_YEAR)
    preview = session.post("forget", text="cat")
    assert "only inside longer words" in preview.text
    assert not preview.get_attributes("button", "value", name="scope")
    preview = session.post("forget", text="cat", inside_words="true")
    session.post("erase", scope=get_scope(preview))
    assert query_database(home, "select query from pages") == []
