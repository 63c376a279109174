import os
import signal
import subprocess
import sys

import pytest

from berrypick.config.home import Home
from tests.dashboard.http_client import DashboardSession
from tests.support import query_database


def test_demo_serves_simulated_history_and_removes_its_files(home, tmp_path):
    (temp_directory := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "berrypick", "demo", "--no-browser"],
        env=os.environ | {"TMPDIR": str(temp_directory)},
        stdout=subprocess.PIPE,
        text=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as demo:
        try:
            visitor = DashboardSession()
            timeline = visitor.sign_in(next(line for line in demo.stdout if "http" in line).strip())
            assert "simulated history" in timeline.text
            assert "Morning Stretch" in visitor.get("youtube").text
            (home_directory,) = temp_directory.iterdir()
            effect = visitor.get("effect").text
            applied = query_database(
                Home(home_directory), "select 1 from advice where reordered and outcome = 'applied'"
            )
            assert "prove nothing" in effect
            assert f"lists reordered{len(applied)} " in effect
            intents = query_database(
                Home(home_directory), "select intent from tasks group by 1 having count(*) > 5"
            )
            assert {"lookup", "exploratory", "repeat"} <= {row["intent"] for row in intents}
        finally:
            demo.send_signal(signal.SIGINT)
        assert demo.wait(60) == 0
    assert not list(temp_directory.iterdir())
    assert not home.root.exists()
    with pytest.raises(OSError, match="refused"):
        visitor.get("tasks")
