import json
from contextlib import closing
from http.client import HTTPConnection

from berrypick.server.pairing import PairingCode
from tests.support import run_cli


def create_pairing_secret():
    return "".join(run_cli("pair").split()[0].split("-")[1:])


def send_post(daemon, body, path="/pair", origin="moz-extension://some-profile"):
    with closing(HTTPConnection("127.0.0.1", daemon.port)) as connection:
        connection.request("POST", path, body, {"Origin": origin})
        response = connection.getresponse()
        return response.status, response.read()


def test_a_code_works_once_and_only_for_extensions(daemon):
    assert send_post(daemon, "")[0] == 400
    assert send_post(daemon, "", "/control/pair")[0] == 401
    secret = create_pairing_secret()
    assert send_post(daemon, secret, origin="https://site.example")[0] == 403
    assert json.loads(send_post(daemon, secret)[1]) == {"token": daemon.token}
    assert b"used up" in send_post(daemon, secret)[1]


def test_five_failed_attempts_invalidate_a_code(daemon):
    secret = create_pairing_secret()
    for _ in range(5):
        assert b"not the code" in send_post(daemon, "AAAAAAAA")[1]
    assert b"used up" in send_post(daemon, secret)[1]


def test_a_code_expires():
    code = PairingCode()
    code.renew_secret(now=1000)
    assert code.is_valid(now=1299)
    assert not code.is_valid(now=1301)
