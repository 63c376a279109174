"""All dashboard tests share one daemon, because starting it takes longer than any test."""

import pytest

from berrypick import client, daemon_process
from berrypick.config.home import Home
from berrypick.store.erasure_scope import ForgetScope
from tests.dashboard.http_client import create_session
from tests.support import make_search_events, make_visit_events, query_database


@pytest.fixture(scope="session")
def _dashboard_home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("dashboard"))
    daemon_process.start_daemon(home)
    yield home
    daemon_process.stop_daemon(home)


@pytest.fixture
def home(_dashboard_home):
    home = _dashboard_home
    home.settings_file.unlink(missing_ok=True)
    home.update_settings(consented=True)
    if query_database(home, "select 1 from events limit 1"):
        daemon_process.send_control_request(
            daemon_process.find_running_daemon(home),
            "forget",
            ForgetScope(everything=True),
            timeout=60,
        )
    daemon_process.reload_daemon(home)
    return home


@pytest.fixture
def session(home):
    return create_session(home)


@pytest.fixture
def record(home):
    with client.connect(home) as daemon:
        yield lambda *events: daemon.record(events)


@pytest.fixture
def search(record):
    """A function that stores a search and a visit to its first result, and returns the page id."""

    def record_search(query, at, results=None, dwell=60):
        opened, listed = make_search_events(query, at, results)
        record(opened, listed, *make_visit_events(opened.page, listed.results[0], at + 3, dwell))
        return opened.page

    return record_search
