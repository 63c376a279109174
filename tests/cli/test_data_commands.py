import json
import subprocess
import sys
import time

import pytest

from berrypick import client
from berrypick.protocol.messages import SettingsChanged
from tests.support import run_cli
from tests.support.history_fixtures import make_search_with_visit, query_column, store_events

CONTROL_CHARACTER_TEXT = "=a\x1b]0;x\x07\x9b2J\u202e'\"\nb"


def test_sql_prints_a_table_csv_or_json(home):
    query = "select 1 as n, '日本' as word, null as n union all select 22, 'x,y', 0.5"
    assert run_cli("sql", query) == "n   word  n\n--  ----  ---\n1   日本\n22  x,y   0.5\n"
    assert run_cli("sql", query, "--format", "csv") == 'n,word,n\n1,"日本",""\n22,"x,y",0.5\n'
    assert json.loads(run_cli("sql", "-", "--format", "json", input=query))[1] == {
        "n": 22,
        "word": "x,y",
        "n:3": 0.5,
    }


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_sql_escapes_control_characters(home, output_format):
    store_events(home, make_search_with_visit(CONTROL_CHARACTER_TEXT))
    output = run_cli("sql", "select query from pages", "--format", output_format)
    assert output.replace("\n", "").isprintable()
    assert output_format != "json" or json.loads(output) == [{"query": CONTROL_CHARACTER_TEXT}]
    assert output_format != "csv" or "\"'=a" in output


@pytest.mark.parametrize(
    "statement",
    [
        "delete from events",
        "pragma user_version = 0",
        "select 1; delete from events",
        "attach '{}' as other",
        "vacuum into '{}'",
    ],
)
def test_sql_writes_nothing(home, tmp_path, statement):
    store_events(home, make_search_with_visit("tide table"))
    assert "read-only" in run_cli(
        "sql", statement.format(tmp_path / "new.db"), expected_exit_code=1
    )
    assert query_column(home, "select query from pages") == ["tide table"]
    assert not (tmp_path / "new.db").exists()


def test_sql_rejects_a_file_that_is_not_a_database(home, tmp_path):
    (other := tmp_path / "notes.txt").write_text("not a database, though long enough for one")
    assert "notes.txt cannot be read" in run_cli(
        "sql", "select 1", "--db", other, expected_exit_code=1
    )


def test_tail_shows_events_verdicts_and_timings(home, daemon):
    command = [sys.executable, "-m", "berrypick", "tail"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes) as tail:
        try:
            assert "Following" in tail.stderr.readline()
            with client.connect(home) as browser:
                browser.record(make_search_with_visit("tide\x1b[2J table"))
            run_cli("stop")
            output, error_output = tail.communicate(timeout=30)
        finally:
            tail.kill()
    assert " ms  page       google search tide\\u001b[2J table" in output
    assert "uncertainty" in output
    assert "The daemon stopped." in error_output


def test_a_pause_reaches_the_browser_at_once(home, daemon):
    with client.connect(home) as browser:
        run_cli("pause", "90 min")
        assert isinstance(message := browser.receive(), SettingsChanged)
    assert message.settings.paused_until == pytest.approx(time.time() + 5400, abs=60)


def test_pause_and_resume_globally_and_per_site(home):
    assert "until `berrypick pause --resume`" in run_cli("pause")
    assert run_cli("pause", "--resume") == "Not paused.\n"
    run_cli("pause", "--site", "YouTube")
    assert run_cli("pause", "--site", "bing") == "Paused on bing, youtube.\n"
    assert run_cli("pause", "--site", "bing", "--resume") == "Paused on youtube.\n"
    assert "berrypick exclude" in run_cli("pause", "--site", "a.example", expected_exit_code=1)
    assert "not a length of time" in run_cli("pause", "30", expected_exit_code=1)


def test_exclude_normalizes_hosts_and_words(home):
    run_cli(
        "exclude",
        "--site",
        "https://WWW.Bücher.example/x",
        "--word",
        " Sore  Throat",
        "--word",
        "a",
    )
    run_cli("exclude", "--remove", "--word", "A")
    assert run_cli("exclude") == "Sites: xn--bcher-kva.example\nWords: sore throat\n"
    assert "is not excluded" in run_cli(
        "exclude", "--remove", "--site", "b.example", expected_exit_code=1
    )
