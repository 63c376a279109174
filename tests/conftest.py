import os
from contextlib import closing

import pytest
from hypothesis import settings

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.store.database import open_database
from berrypick.text.model_files import CACHE_VARIABLE, get_model_cache_directory
from tests.support import Searcher

# Tests that replace HOME still use the installed text models.
os.environ[CACHE_VARIABLE] = str(get_model_cache_directory())

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, set as `BERRYPICK_HOME` for the commands that the test runs."""
    home = Home(tmp_path / "home")
    monkeypatch.setenv("BERRYPICK_HOME", str(home.root))
    # Commands run in this process, where `os.nice` could not be undone.
    monkeypatch.setattr("os.nice", lambda _: 0, raising=False)
    yield home
    daemon_process.stop_daemon(home)


@pytest.fixture
def daemon(home):
    """The endpoint of a real daemon that has consent to record."""
    home.update_settings(consented=True)
    return daemon_process.start_daemon(home)


@pytest.fixture
def searcher():
    with closing(open_database(None)) as db:
        yield Searcher(db)
