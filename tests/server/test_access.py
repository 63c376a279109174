import json
from http.client import HTTPConnection

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from berrypick import daemon_process
from berrypick.protocol import VERSION


def send_http_request(daemon, method, path, **headers):
    connection = HTTPConnection(daemon_process.LOOPBACK, daemon.port)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


def send_hello(daemon, origin=None, **changes):
    hello = {"type": "hello", "protocol": VERSION, "token": daemon.token} | changes
    with connect(
        f"ws://{daemon_process.LOOPBACK}:{daemon.port}/ws", origin=origin, proxy=None
    ) as socket:
        socket.send(json.dumps(hello))
        return json.loads(socket.recv(10))


def test_handshake_checks_origin_token_and_protocol(daemon):
    for origin in (None, "moz-extension://1234", "chrome-extension://abcd"):
        assert send_hello(daemon, origin)["type"] == "welcome"
    for origin in ("https://site.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            send_hello(daemon, origin)
    assert send_hello(daemon, token="wröng")["code"] == "token"
    assert send_hello(daemon, type="events")["code"] == "malformed"
    assert "Upgrade the daemon" in send_hello(daemon, protocol=VERSION + 1)["message"]
    assert "Update the extension" in send_hello(daemon, protocol=VERSION - 1)["message"]


def test_http_checks_host_origin_and_token(home, daemon):
    bearer = {"Authorization": f"Bearer {daemon.token}"}
    assert send_http_request(daemon, "POST", "/control/status", **bearer).status == 200
    assert send_http_request(daemon, "POST", "/control/stop").status == 401
    assert (
        send_http_request(daemon, "POST", "/control/stop", Host="site.example", **bearer).status
        == 403
    )
    assert send_http_request(daemon, "GET", "/ping", Origin="https://site.example").status == 403
    ping = send_http_request(daemon, "GET", "/ping?challenge=x", Origin="moz-extension://1234")
    assert ping.headers["Access-Control-Allow-Origin"] == "moz-extension://1234"
    assert json.load(ping) == {"proof": daemon_process.compute_proof(daemon, "x")}
    assert daemon_process.find_running_daemon(home) == daemon


def test_listener_with_another_token_is_not_the_daemon(home, daemon):
    daemon_process.write_endpoint(
        home, daemon_process.DaemonEndpoint(daemon.pid, daemon.port, "another token")
    )
    assert daemon_process.find_running_daemon(home) is None
    daemon_process.write_endpoint(home, daemon)
