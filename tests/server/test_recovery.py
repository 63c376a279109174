"""What a failure leaves: the lines of `daemon.log`, and the salvaged database."""

import subprocess
import sys

import pytest

from berrypick.server.recovery import recover_database
from tests.support import make_search_events, query_database, run_cli
from tests.support.history_fixtures import store_events

FAILING_PROCESSES = {
    "job": """
from berrypick.dashboard import job_process
job_process._run_job = raise_error
sys.argv[1] = '{"home": "", "kind": "import", "paths": []}'
job_process.main()""",
    "training": """
from berrypick.cli import train
train.lower_process_priority = raise_error
train.command(["--background"])""",
}


@pytest.mark.parametrize("name", FAILING_PROCESSES)
def test_crash_of_a_child_process_logs_no_values(home, name):
    prelude = "import sys\nquery = sys.argv[1]\ndef raise_error(*_): raise KeyError(query)"
    command = [sys.executable, "-c", prelude + FAILING_PROCESSES[name], "quokka"]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 1
    assert "in raise_error" in process.stderr
    assert "KeyError" in process.stderr
    assert "quokka" not in process.stderr


def test_salvage_keeps_every_table_that_events_do_not_fill(home, tmp_path):
    store_events(home, make_search_events("tide table"))
    (path := tmp_path / "spam.txt").write_text("*://*.spam.example/*\n")
    run_cli("filters", "import", path)
    tables = query_database(
        home,
        """select name from sqlite_schema where type = 'table' and name != 'events'
        and name not glob 'derived_*' and name not glob '*sqlite_*'""",
    )

    def read_tables():
        return {t["name"]: query_database(home, f"select * from {t['name']}") for t in tables}

    expected = read_tables()
    assert expected["filter_rules"]
    recover_database(home)
    assert read_tables() == expected
    assert query_database(home, "select query from pages") == [{"query": "tide table"}]
