"""A study alongside the user's own history, through the real daemon and its dashboard."""

import json
import time

import pytest

from berrypick import client, daemon_process
from berrypick.durations import DAY
from berrypick.protocol.advice import Advice
from berrypick.protocol.requests import GetPanel
from berrypick.store.database import open_database
from berrypick.study.enrolment import load_enrolment
from tests.dashboard.http_client import create_session
from tests.study.participants import StudyFixture
from tests.support import (
    make_results,
    make_search_events,
    make_visit_events,
    query_database,
    run_cli,
    wait_until,
)


@pytest.fixture
def lab(tmp_path):
    lab = StudyFixture(tmp_path / "lab")
    lab.file.write_text(lab.file.read_text().replace('mode = "log"', 'mode = "adaptive"'))
    return lab


def request_advice(home, query):
    opened, listed = make_search_events(query, time.time())
    opened.page = listed.page = str(opened.at)
    with client.connect(home) as browser:
        messages = browser.record([opened, listed])
    return next(message for message in messages if isinstance(message, Advice))


def get_queries(home):
    return [
        row["query"] for row in query_database(home, "select query from pages order by opened_at")
    ]


def test_earlier_history_reaches_neither_the_page_nor_the_bundle(home, daemon, lab, tmp_path):
    with client.connect(home) as browser:
        for days in (3, 2, 1):
            shown = make_search_events("tide table", at := time.time() - days * DAY)
            browser.record(shown + make_visit_events(shown[0].page, make_results()[4], at + 2))
    assert request_advice(home, "tide table").order[0] == 5
    run_cli("study", "join", lab.file, "--yes")
    advice = request_advice(home, "tide table")
    assert (advice.order, advice.offers) == ([1, 2, 3, 4, 5], [])
    with client.connect(home) as browser:
        assert len(browser.send_request(GetPanel(page=advice.page))["trail"]) == 1
    line = {"id": 1, "start": time.time(), "interactions": [{"query": "imported"}]}
    (tmp_path / "log.jsonl").write_text(json.dumps(line))
    run_cli("import", tmp_path / "log.jsonl")
    run_cli("study", "withdraw")
    assert request_advice(home, "tide table").order[0] == 5

    run_cli("study", "export", "--out", tmp_path / "b.age", "--yes")
    opened = lab.read_bundle_text(tmp_path / "b.age")
    assert opened.count('"google","search"') == 1
    assert not any(word in opened for word in ("imported", "repeat", "history"))
    assert len(get_queries(home)) == 7


def test_nothing_happens_without_consent(home, lab, tmp_path):
    assert "What is shared" in run_cli("study", "join", lab.file, input="n\n", expected_exit_code=1)
    assert not home.study.root.exists()
    assert "not joined" in run_cli(
        "study", "export", "--out", tmp_path / "b", "--yes", expected_exit_code=1
    )
    run_cli("study", "join", lab.file, input="y\n")
    assert "You are in the study" in run_cli(
        "study", "join", lab.file, "--yes", expected_exit_code=1
    )
    run_cli("study", "export", "--out", tmp_path / "b", input="n\n", expected_exit_code=1)
    assert not (tmp_path / "b").exists()


def test_a_crash_between_the_two_commits_duplicates_no_event(home, daemon, lab):
    run_cli("study", "join", lab.file, "--yes")
    with client.connect(home) as browser:
        batch = browser.create_batch(make_search_events("moss", time.time()))
        browser.send(batch)
        browser.receive_until_ack()
    logged = query_database(home.study, "select * from events")
    daemon_process.stop_daemon(home)
    home.database_path.unlink()
    open_database(home.database_path).close()
    daemon_process.start_daemon(home)
    with client.connect(home) as browser:
        browser.send(batch)
        browser.receive_until_ack()
    assert query_database(home.study, "select * from events") == logged
    assert get_queries(home) == ["moss"]


def test_forgetting_reaches_the_study(home, daemon, lab):
    first = request_advice(home, "zebrafish")
    run_cli("study", "join", lab.file, "--yes")
    for query in ("zebrafish care", "axolotl", "moss"):
        request_advice(home, query)
    (task,) = query_database(home, "select task_id from pages where id = ?", first.page)
    run_cli("forget", "--task", task["task_id"], "--yes")
    run_cli("forget", "--match", "axolotl", "--yes")
    request_advice(home, "tides")
    assert get_queries(home.study) == get_queries(home) == ["moss", "tides"]
    files = [path.read_bytes() for path in home.root.rglob("*") if path.is_file()]
    assert not any(b"zebrafish" in data or b"axolotl" in data for data in files)


def test_corrupt_study_files_do_not_stop_the_daemon(home, daemon, lab):
    run_cli("study", "join", lab.file, "--yes")
    request_advice(home, "moss")
    daemon_process.stop_daemon(home)
    home.study.database_path.write_bytes(b"rubbish" * 5000)
    daemon_process.start_daemon(home)
    request_advice(home, "tides")
    assert (get_queries(home), get_queries(home.study)) == (["moss", "tides"], ["tides"])
    home.enrolment_file.write_text("{")
    daemon_process.reload_daemon(home)
    assert wait_until(lambda: "study delete" in run_cli("status"))
    run_cli("study", "delete", "--yes")
    assert not home.study.root.exists()


def test_a_participant_needs_only_the_dashboard(home, daemon, lab, tmp_path):
    visitor = create_session(home)
    text = lab.file.read_text().replace("A week of", "<i>A week</i> of")

    def upload_study_file(content):
        return visitor.upload_file(visitor.get("study"), "study", "study.toml", content)

    rejected = upload_study_file(text.encode("utf-16")).text
    assert "not UTF-8" in rejected and "The study file that you were sent" in rejected
    rejected = upload_study_file(b"not a study\n").text
    assert "line 1" in rejected and "The study file that you were sent" in rejected
    consent_page = upload_study_file(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "What is never shared" in consent_page.text and "<i>" not in consent_page.html
    (file,) = consent_page.get_attributes("input", "value", name="file")
    assert "tick the box" in visitor.post("study-join", file=file, back="study").text
    pseudonyms = set()
    for _ in range(2):
        joined = visitor.post("study-join", file=file, agree="on", back="study")
        assert joined.status == 200 and "You are taking part" in joined.text
        pseudonyms.add(load_enrolment(home).pseudonym)
    assert len(pseudonyms) == 1

    pages = [request_advice(home, query).page for query in ("moss", "kilns", "<b>owls</b>")]
    visitor.post("study-change", change="pause")
    request_advice(home, "paused")
    visitor.post("study-change", change="resume")
    visitor.post("study-start-review")
    visitor.post("study-choose", out=pages[0])
    visitor.post("study-choose", out=pages[2])
    visitor.post("study-choose", text="kilns")
    review = visitor.post("study-choose", **{"in": pages[2]})
    assert "It will hold 1 page" in review.text and "<b>" not in review.html
    assert "“kilns”: 1 left out" in review.text
    (digest,) = review.get_attributes("input", "value", name="digest")
    assert "The bundle is saved" in visitor.post("study-bundle", digest=digest).text
    with visitor.fetch("study-download") as download:
        (tmp_path / "b.age").write_bytes(download.read())
    opened = lab.read_bundle_text(tmp_path / "b.age")
    assert [q for q in ("moss", "kilns", "owls", 'paused"') if q in opened] == ["owls"]
    assert "You have withdrawn" in visitor.post("study-change", change="withdraw").text
    visitor.post("study-delete")
    assert not home.study.root.exists() and len(get_queries(home)) == 4
