"""Channel levels and video filters are exported, imported and erased."""

import pytest

from berrypick.protocol.video_preferences import ChannelPreferred, VideoFilter, VideoFilterSet
from tests.support import NEW_YEAR, run_cli
from tests.support.history_fixtures import find_files_containing, query_column, store_events

NAMES = "select name from channel_preferences union all select words from video_filters"


@pytest.fixture(autouse=True)
def _store_preferences(home):
    events = [
        ChannelPreferred(at=NEW_YEAR, channel="Quokka Daily", level="hide"),
        ChannelPreferred(at=NEW_YEAR, channel="Rook Lift", level="pin"),
        VideoFilterSet(at=NEW_YEAR, filter=VideoFilter(kind="words", words="quokka")),
    ]
    store_events(home, events)


@pytest.mark.parametrize(
    ("scope", "expected_names"),
    [(["--match", "quokka"], ["Rook Lift"]), (["--site", "youtube.com"], [])],
)
def test_a_matching_forget_erases_them(home, scope, expected_names):
    run_cli("forget", *scope, "--yes")
    assert query_column(home, NAMES) == expected_names
    assert not find_files_containing(home, "uokka")


def test_they_are_exported_and_imported_once(home, tmp_path):
    run_cli("export", "--format", "csv", "--out", tmp_path / "csv")
    assert "Quokka Daily" in (tmp_path / "csv" / "channel_preferences.csv").read_text()
    assert "quokka" in (tmp_path / "csv" / "video_filters.csv").read_text()
    run_cli("export", "--format", "jsonl", "--out", tmp_path / "log.jsonl")
    run_cli("forget", "--site", "youtube.com", "--yes")
    for _ in range(2):
        run_cli("import", tmp_path / "log.jsonl")
        assert query_column(home, NAMES) == ["Quokka Daily", "Rook Lift", "quokka"]
        assert query_column(home, "select count(*) from events") == [3]
