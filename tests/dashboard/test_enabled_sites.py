"""Sites enabled in the popup, on the Sites page and in the CLI."""

import pytest
from click.testing import CliRunner

from berrypick import daemon_process
from berrypick.cli import pause, sites
from berrypick.errors import BerrypickError

ENDPOINTS = [
    {"origin": "https://www.forum.example", "path": "/search", "parameter": "q"},
    {"origin": "https://www.forum.example", "path": "/r/<b>/search", "parameter": "q"},
    {"origin": "http://localhost:8888", "path": "/", "parameter": "q", "is_posted": True},
]


def list_site_ids(home):
    return [endpoint.site_id for endpoint in home.load_settings().search_endpoints]


def test_the_sites_page_lists_and_removes_a_site(session, home):
    home.update_settings(search_endpoints=ENDPOINTS)
    daemon_process.reload_daemon(home)
    assert "forum.example /search?q= /r/<b>/search?q=" in session.get("sites").text
    assert "forum.example" not in session.post("disable-site", site="forum.example").text
    assert list_site_ids(home) == ["localhost"]


def test_the_cli_lists_pauses_and_removes_a_site(home, monkeypatch):
    monkeypatch.setenv("BERRYPICK_HOME", str(home.root))
    home.update_settings(search_endpoints=ENDPOINTS)
    runner = CliRunner()
    assert "http://localhost:8888/?q=" in runner.invoke(sites.command).output
    runner.invoke(pause.command, ["--site", "forum.example"])
    assert home.load_settings().paused_sites == ("forum.example",)
    runner.invoke(sites.command, ["remove", "localhost"])
    assert list_site_ids(home) == ["forum.example"] * 2


@pytest.mark.parametrize("origin", ["https://*", "file://a", "https://a.example/", "a.example"])
def test_an_invalid_origin_is_rejected(home, origin):
    with pytest.raises(BerrypickError, match="origin"):
        home.update_settings(search_endpoints=[ENDPOINTS[0] | {"origin": origin}])
