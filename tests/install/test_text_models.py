import json
import os
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from berrypick import daemon_process
from berrypick.client import connect
from berrypick.protocol.models import GetModelNotice
from berrypick.text.model_files import (
    CACHE_VARIABLE,
    SENTENCE_ENCODER,
    TEXT_MODELS,
    WORD_VECTORS,
    find_model_directory,
    get_model_cache_directory,
    get_model_directory,
)
from tests.retrieval.history import needs_encoder
from tests.support import make_search_events, query_database, run_cli

INSTALLED_CACHE = get_model_cache_directory()


@pytest.fixture
def empty_cache(home, tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


class MockHubHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        self.server.authorizations.append(self.headers["Authorization"])
        return super().translate_path(path)

    def end_headers(self):
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", '"mock"')
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    """A local hub. `directories` maps each repository to the directory that serves its files."""
    handler = partial(MockHubHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.authorizations, server.directories = [], {}
        for model in TEXT_MODELS:
            directory = tmp_path / "hub" / model.repository / "resolve" / model.revision
            shutil.copytree(INSTALLED_CACHE / get_model_directory(model).name, directory)
            server.directories[model.repository] = directory
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def run_subprocess(*arguments, **variables):
    """Run the CLI in a new process, since the hub client and the models are loaded only once."""
    command = [sys.executable, "-m", "berrypick", *map(str, arguments)]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def test_setup_downloads_one_model_and_survives_a_corrupt_other(empty_cache, mock_hub, tmp_path):
    (mock_hub.directories[WORD_VECTORS.repository] / "config.json").write_text("{")
    output = run_subprocess(
        *("setup", "--yes", "--profile", tmp_path / "profile"),
        HF_TOKEN="private",
        HF_HUB_ETAG_TIMEOUT="1500000000",
    )
    assert output.index("Set-up downloads 55 MB") < output.index("Downloading minishlab")
    assert "wrong SHA-256" in output
    assert "Registered with" in output
    assert list(empty_cache.iterdir()) == [find_model_directory(SENTENCE_ENCODER)]
    assert set(mock_hub.authorizations) == {None}


def test_refused_setup_downloads_nothing(empty_cache):
    assert "Set-up downloads" in run_cli("setup", input="n\n", expected_exit_code=1)
    assert not empty_cache.exists()


def test_install_names_the_file_that_the_directory_lacks(empty_cache, tmp_path):
    output = run_cli("model", "install", "--from", tmp_path, expected_exit_code=1)
    assert "has no config.json of minishlab/potion-base-8M" in output


@needs_encoder
def test_daemon_works_without_models_and_loads_them_after_install(empty_cache, home):
    home.update_settings(consented=True)
    daemon_process.start_daemon(home)
    with connect(home) as client:
        assert client.send_request(GetModelNotice()).count("`berrypick model install`") == 1
        client.record(make_search_events("facebook login"))
    assert run_cli("doctor", expected_exit_code=1).count("berrypick model install") == 2
    run_cli("model", "install", "--from", INSTALLED_CACHE)
    with connect(home) as client:
        assert client.send_request(GetModelNotice()) == ""
        client.record(make_search_events("ideas for a garden"))
    verdicts = query_database(home, "select intent, model from verdicts order by at")
    assert {(row["intent"], row["model"].endswith("-form")) for row in verdicts} == {
        ("lookup", True),
        ("exploratory", False),
    }


@needs_encoder
def test_corrupt_model_is_skipped_reported_and_repaired(empty_cache, tmp_path):
    shutil.copytree(INSTALLED_CACHE, empty_cache)
    (get_model_directory(WORD_VECTORS) / "model.safetensors").write_text("truncated")
    queries = ["roman empire", "fall of the roman empire", "gmail"]
    steps = [{"t": 60 * index, "query": query} for index, query in enumerate(queries)]
    (tmp_path / "log.jsonl").write_text(json.dumps({"id": "s", "interactions": steps}))
    lines = run_subprocess("replay", tmp_path / "log.jsonl").splitlines()
    first, second, third = (json.loads(line)["task"] for line in lines)
    assert first == second != third
    assert "Without the word vectors" in run_cli("doctor", expected_exit_code=1)
    assert run_cli("model", "install", "--from", INSTALLED_CACHE).count("Copying") == 1
    assert "Both are intact" in run_cli("doctor", expected_exit_code=1)


def test_doctor_reports_missing_onnxruntime(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "Without onnxruntime" in run_cli("doctor", expected_exit_code=1)
