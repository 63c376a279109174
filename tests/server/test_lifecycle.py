import json
import socket
import stat
import subprocess
import sys

from berrypick import daemon_process
from berrypick.client import connect
from tests.support import make_search_events, query_database, run_cli

BERRYPICK = [sys.executable, "-m", "berrypick"]


def get_status():
    return json.loads(run_cli("status", "--json"))


def test_start_twice_then_stop(home):
    assert get_status() | {"running": False, "pid": None, "port": None} == get_status()
    run_cli("start")
    first = get_status()
    run_cli("start")
    assert first["running"]
    assert get_status() == first
    assert f"port {first['port']}" in run_cli("status")
    assert run_cli("stop") == "Stopped.\n"
    assert not get_status()["running"]
    assert run_cli("stop") == "Not running.\n"


def test_concurrent_starts_leave_one_daemon(home):
    processes = [subprocess.Popen([*BERRYPICK, "start"], stdout=subprocess.PIPE) for _ in range(3)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert home.daemon_log.read_text().count("Listening") == 1
    second = subprocess.run([*BERRYPICK, "serve"], capture_output=True, text=True)
    assert second.returncode == 1
    assert "already runs" in second.stderr


def test_endpoint_survives_a_restart_unless_the_port_is_in_use(home, daemon):
    daemon_process.stop_daemon(home)
    restarted = daemon_process.start_daemon(home)
    assert (restarted.port, restarted.token) == (daemon.port, daemon.token)
    daemon_process.stop_daemon(home)
    with socket.create_server((daemon_process.LOOPBACK, daemon.port)):
        assert daemon_process.start_daemon(home).port != daemon.port


def test_files_are_private_and_the_log_holds_no_search(home, daemon):
    with connect(home) as client:
        client.record(make_search_events("pangolin"))
        client.socket.send('{"type": "pangolin"}')
        client.receive()
    with socket.create_connection((daemon_process.LOOPBACK, daemon.port)) as raw:
        raw.sendall(b"GET /pangolin pangolin\r\n\r\n")
        assert b" 400 " in raw.recv(100)
    assert query_database(home, "select query from pages") == [{"query": "pangolin"}]
    for path in (home.root, *home.root.rglob("*")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path
    assert "pangolin" not in home.daemon_log.read_text()


def test_invalid_settings_file_is_named_in_the_error(home):
    home.create().settings_file.write_text('{"consented": "yes"}')
    assert "settings.json: Expected `bool`" in run_cli("start", expected_exit_code=1)
