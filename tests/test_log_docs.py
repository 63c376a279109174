"""The documentation of the log and its formats matches the code."""

import json
import re
from typing import get_args

import pytest

from berrypick.durations import DAY
from berrypick.protocol.messages import LoggedEvent
from berrypick.search_log.format import Click, Interaction, LoggedResult, Session
from berrypick.store.saved_queries import SAVED_QUERIES
from tests.support import NEW_YEAR, ROOT, query_database, run_cli
from tests.support.history_fixtures import (
    make_all_event_types,
    make_search_with_visit,
    query_column,
    store_events,
)

REFERENCE_PATHS = sorted(ROOT.glob("docs/log/*.md"))
PAGES = [path.read_text(encoding="utf-8") for path in (ROOT / "docs/log.md", *REFERENCE_PATHS)]
LOG_DOCS = "\n".join(PAGES)
FORMAT_DOCS = (ROOT / "docs" / "import-export.md").read_text(encoding="utf-8")


def find_code_names(text):
    return set(re.findall(r"`(\w+)`", text))


def get_reference_entry(name):
    """Return the one section headed `name`, or else its one row under "Internal tables"."""
    entries = []
    for page in PAGES:
        entries += re.findall(rf"(?ms)^## `{name}`$.*?(?=^#|\Z)", page)
        entries += re.findall(rf"(?m)^\| `{name}` \|.*", page.partition("## Internal tables")[2])
    assert len(entries) == 1, f"`{name}` has {len(entries)} entries in docs/log/, expected 1"
    return entries[0]


def test_every_reference_page_is_linked():
    assert [path.name for path in REFERENCE_PATHS if f"(log/{path.name})" not in PAGES[0]] == []


@pytest.fixture
def populated_home(home):
    store_events(
        home,
        make_all_event_types()
        + make_search_with_visit("tide table", NEW_YEAR + 5 * DAY, opened_rank=2),
    )
    return home


def test_every_table_and_view_is_described_with_its_columns(populated_home):
    names = query_column(
        populated_home,
        "select name from pragma_table_list where type != 'shadow' and name not glob 'sqlite_*'",
    )
    assert {"events", "pages", "derived_words_typed"} <= set(names)
    for name in names:
        columns = query_column(populated_home, f"select name from pragma_table_info('{name}')")
        assert set(columns) - find_code_names(get_reference_entry(name)) == set(), name


def test_every_type_of_event_is_described():
    assert {
        record_type.__struct_config__.tag for record_type in get_args(LoggedEvent)
    } <= find_code_names(get_reference_entry("events"))


def test_the_example_queries_find_something(populated_home):
    queries = re.findall(r"(?s)```sql\n(.*?)```", LOG_DOCS)
    assert queries
    for query in queries:
        assert json.loads(run_cli("sql", query, "--format", "json")), query


def test_datasette_is_given_saved_queries_that_find_something(populated_home):
    metadata, _ = json.JSONDecoder().raw_decode(run_cli("datasette"))
    database_metadata = metadata["databases"][populated_home.database_path.stem]
    assert database_metadata["queries"].keys() == SAVED_QUERIES.keys() <= find_code_names(LOG_DOCS)
    assert database_metadata["tables"]["derived_pages"] == {"hidden": True}
    arguments = {"task": "a", "text": "MOSS"}
    for name, query in database_metadata["queries"].items():
        parameters = [arguments[key] for key in re.findall(r":(\w+)", query["sql"])]
        assert query_database(populated_home, re.sub(r":\w+", "?", query["sql"]), *parameters), name


def test_every_key_of_the_search_log_is_described():
    for record_type in (Session, Interaction, LoggedResult, Click):
        assert set(record_type.__struct_fields__) <= find_code_names(FORMAT_DOCS)


def test_the_example_search_log_imports(home, tmp_path):
    (example,) = re.findall(r"(?s)```json\n(.*?)```", FORMAT_DOCS)
    (path := tmp_path / "log.jsonl").write_text(example.replace("\n", ""))
    run_cli("import", path)
    assert query_database(home, "select url, attended_seconds from visits") == [
        {"url": "https://ferry.example/", "attended_seconds": 48}
    ]
