import subprocess
import sys
import time
from urllib.parse import urljoin, urlsplit

import pytest

from berrypick import daemon_process
from berrypick.dashboard.auth import DashboardAuth
from tests.dashboard.http_client import DashboardSession, HtmlResponse, get_login_url
from tests.support import NEW_YEAR, run_cli


def test_login_url_works_once_and_contains_no_persistent_secret(home):
    login_url, session = get_login_url(home), DashboardSession()
    response = session.sign_in(login_url)
    (cookie,) = session.cookies.cookiejar
    assert response.status == 200
    token = daemon_process.find_running_daemon(home).token
    assert token not in login_url + response.url + response.html + cookie.value
    assert cookie.value not in login_url + response.url
    assert cookie.path == urlsplit(session.root).path
    assert cookie.path not in login_url
    assert cookie.has_nonstandard_attr("HttpOnly")
    assert DashboardSession().get(login_url).status == 401


def test_login_token_expires(monkeypatch):
    auth, later = DashboardAuth(1), time.time() + 301
    fresh, expired = (auth.create_login_url().partition("ticket=")[2] for _ in range(2))
    assert auth.redeem_login_token(fresh) == auth.base_path
    monkeypatch.setattr(time, "time", lambda: later)
    assert auth.redeem_login_token(expired) is None


def test_both_the_path_and_the_cookie_are_required(session, search):
    search("private matter", NEW_YEAR)
    (cookie,) = session.cookies.cookiejar
    anonymous, other_path_url = DashboardSession(), urljoin(session.root, "../other/tasks")
    for response in (
        anonymous.get(session.root),
        anonymous.get(urljoin(session.root, "/")),
        HtmlResponse(
            anonymous.fetch(other_path_url, headers={"Cookie": f"{cookie.name}={cookie.value}"})
        ),
        HtmlResponse(anonymous.fetch(session.root, headers={"Cookie": f"{cookie.name}=é"})),
    ):
        assert response.status == 401
        assert "berrypick open" in response.text
        assert "private matter" not in response.html
        assert cookie.path not in response.html


@pytest.mark.parametrize("origin", [None, "null", "https://a.example", "moz-extension://a"])
def test_post_requires_the_dashboard_origin(home, session, origin):
    response = HtmlResponse(
        session.fetch("pause", b"minutes=5", {"Origin": origin} if origin else {})
    )
    assert response.status == 403
    assert home.load_settings().paused_until == 0


def test_get_request_does_not_run_an_action(home, session):
    assert session.get("pause", minutes=5).status == 404
    assert home.load_settings().paused_until == 0


def test_every_response_forbids_scripts_frames_and_caching(session):
    for path in ("tasks", "nothing", "/", "/dashboard/static/icon.svg"):
        headers = session.get(path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-store"


def test_login_url_redirects_to_the_task_of_a_page(home, search):
    page = search("tide table", NEW_YEAR)
    assert "The trail" in DashboardSession().sign_in(get_login_url(home, page)).text
    assert DashboardSession().sign_in(get_login_url(home, "unknown")).status == 200


def test_open_creates_separate_login_urls_for_browser_and_terminal(home, monkeypatch):
    opened = []
    monkeypatch.setenv("BERRYPICK_HOME", str(home.root))
    monkeypatch.setattr("webbrowser.open", opened.append)
    login_urls = [run_cli("open").split()[-1], run_cli("open", "--no-browser").split()[-1], *opened]
    assert [DashboardSession().sign_in(login_url).status for login_url in login_urls] == [200] * 3


def test_daemon_does_not_import_jinja2_at_startup():
    script = "import sys, berrypick.server.daemon; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
