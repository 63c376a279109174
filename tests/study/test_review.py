"""A bundle holds what was reviewed, and derives only from what remains."""

import json
import random
import time
from contextlib import closing

import pytest

from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note, Noted
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitLanded
from berrypick.protocol.video import WATCH_URL, Played, Video
from berrypick.store.bundle_tables import TABLES
from berrypick.store.database import open_database
from berrypick.study.definition import AssignedTask, Question
from berrypick.study.enrolment import edit_enrolment, load_enrolment
from berrypick.study.export import build_bundle
from berrypick.study.review import Review, start_review
from tests.dashboard.http_client import create_session
from tests.study.participants import SUBJECTS, StudyFixture
from tests.support import (
    NEW_YEAR,
    make_results,
    make_search_events,
    make_visit_events,
    query_database,
    run_cli,
)

ALL_PARTS = ("results", "visits", "trails", "playback", "notes")


def read_tables(lab, path):
    tables = {name: [] for name in TABLES}
    for name, rows in map(json.loads, lab.read_bundle_text(path).splitlines()[1:]):
        tables[name] += [dict(zip(TABLES[name].columns, row, strict=True)) for row in rows]
    return tables


def leave_out(participant, *ids):
    with edit_enrolment(participant.home) as enrolment:
        enrolment.left_out.update(ids)


def forget_text(participant, monkeypatch, text):
    participant.participation.close()
    monkeypatch.setenv("BERRYPICK_HOME", str(participant.home.root))
    return run_cli("forget", "--match", text, "--yes")


def test_only_the_reviewed_snapshot_is_sealed(tmp_path):
    lab = StudyFixture(tmp_path)
    participant = lab.enrol_participant()
    page, _ = participant.search("moss")
    start_review(participant.home, participant.now)
    review = Review(participant.home)
    participant.send_events(*make_visit_events(page, make_results()[0], participant.now + 1))
    participant.search("zebrafish")
    path = tmp_path / "b.age"
    path.write_bytes(build_bundle(participant.home, review.compute_digest(), participant.now))
    tables = read_tables(lab, path)
    assert ([page["query"] for page in tables["pages"]], tables["visits"]) == (["moss"], [])
    assert review.describe_later_items() == "1 page, 1 opened result"
    start_review(participant.home, participant.now)
    with pytest.raises(BerrypickError, match="changed after it was shown"):
        build_bundle(participant.home, review.compute_digest(), participant.now)


@pytest.mark.parametrize("removal", ["leave out", "forget"])
@pytest.mark.parametrize("seed", range(3))
def test_removed_searches_do_not_change_the_bundle(tmp_path, monkeypatch, seed, removal):
    lab, bundles = StudyFixture(tmp_path, collect=ALL_PARTS, design="between"), []
    lab.study.conditions = lab.study.conditions[:1]
    for variant in range(2):
        shared_rng, secret_rng = random.Random(seed), random.Random(f"{seed} {variant}")
        participant, removed_ids = lab.enrol_participant(str(variant)), []
        for index in range(10):
            is_removed = index == 0 or shared_rng.random() < 0.4
            rng = secret_rng if is_removed else shared_rng
            words = rng.sample(SUBJECTS[:4], rng.randint(1, 3)) + ["zebrafish"] * is_removed
            participant.now += shared_rng.choice([10, 60, 4000])
            page, _ = participant.search(" ".join(words), click=rng.randint(1, 5))
            removed_ids += [page] * is_removed
        if removal == "forget":
            forget_text(participant, monkeypatch, "zebrafish")
        else:
            leave_out(participant, *removed_ids)
        path = participant.write_bundle()
        assert not any(page in lab.read_bundle_text(path) for page in removed_ids)
        bundles.append(read_tables(lab, path))
    assert bundles[0] == bundles[1] and bundles[0]["verdicts"]


def test_with_nothing_removed_the_bundle_repeats_the_logged_decisions(tmp_path):
    lab = StudyFixture(tmp_path)
    participant = lab.enrol_participant()
    for query in ("moss", "moss types", "tides", "moss", "tide table"):
        participant.search(query, click=2)
        participant.now += 700
    tables = read_tables(lab, participant.write_bundle())
    for view in ("tasks", "verdicts", "berry_picking_tasks", "results"):
        logged_rows = query_database(participant.home.study, f"select * from {view}")
        for logged, shared in zip(logged_rows, tables[view], strict=True):
            assert all(logged[column] == shared[column] for column in logged.keys() & shared.keys())
    assert tables["tasks"][0]["active_seconds"] > 0


def test_what_is_excluded_after_the_search_is_not_shared(tmp_path):
    lab = StudyFixture(tmp_path, collect=ALL_PARTS)
    participant = lab.enrol_participant()
    results = [
        Result(rank=1, url="https://clinic.example/a", title="One"),
        Result(rank=2, url="https://a.example/", title="Two", snippet="On zebrafish"),
        Result(rank=3, url="https://b.example/", title="Three"),
    ]
    page, _ = participant.search("moss", click=1, results=results)
    opened, attended = make_visit_events(page, results[2], at := participant.now)
    hop = VisitLanded(at=at, page=page, visit=opened.visit, hop=1, url="https://clinic.example")
    participant.send_events(
        opened, hop, attended, Noted(at=at, page=page, note=Note(why="zebrafish"))
    )
    participant.now += 4000
    participant.search("zebrafish care")
    participant.search("kilns", site="bing")
    participant.home.update_settings(
        excluded_words=["zebrafish"], excluded_hosts=["clinic.example", "bing"]
    )
    text = lab.read_bundle_text(participant.write_bundle())
    assert [word for word in ("zebrafish", "clinic", "kilns") if word in text] == []
    assert text.count('"Three"') == 2


def test_a_watch_that_is_left_out_leaves_no_card_or_visit(tmp_path):
    lab = StudyFixture(tmp_path)
    participant, at = lab.enrol_participant(), NEW_YEAR + 1
    cards = [
        Result(rank=rank, url=WATCH_URL + name, title=name, video=Video(id=name))
        for rank, name in enumerate(["zebrafish01", "sourdough01"], 1)
    ]
    participant.send_events(
        PageOpened(at=at, page="home", site="youtube", surface="home"),
        ListRead(at=at, page="home", results=cards),
        *make_visit_events("home", cards[0], at + 1, dwell=0),
        PageOpened(at=at + 2, page="w", site="youtube", surface="watch", source="home"),
        Played(at=at + 60, page="w", play="p", video=cards[0].video, title="zebrafish", seconds=50),
    )
    leave_out(participant, "w")
    text = lab.read_bundle_text(participant.write_bundle())
    assert "sourdough01" in text and "zebrafish" not in text


def test_a_left_out_word_covers_later_searches(tmp_path, monkeypatch):
    lab = StudyFixture(tmp_path)
    participant, path = lab.enrol_participant(), tmp_path / "b.age"
    monkeypatch.setenv("BERRYPICK_HOME", str(participant.home.root))
    participant.search("zebrafish")
    run_cli("study", "export", "--out", path, "--leave-out", "zebrafish", "--yes")
    participant.search("zebrafish care")
    participant.search("moss", click=1)
    output = run_cli("study", "export", "--out", path, input="y\n")
    assert "Left out for “zebrafish”: 2" in output and "Opened: Result 1" in output
    assert [page["query"] for page in read_tables(lab, path)["pages"]] == ["moss"]


def test_forgetting_a_search_keeps_the_answers_about_its_assigned_task(tmp_path, monkeypatch):
    lab = StudyFixture(tmp_path, tasks=(AssignedTask(id="t", prompt="Go."),))
    participant = lab.enrol_participant()
    participant.answer_prompt()
    first_page, _ = participant.search("zebrafish")
    page, _ = participant.search("moss")
    for value in (None, "lookup", "4"):
        participant.answer_prompt(value)
    # The first release filed such answers under the trial's first page.
    with closing(open_database(participant.home.study.database_path)) as db:
        db.execute(
            """update events set page_id = ?1, body = json_set(body, '$.page', ?1)
            where id = (select max(id) from events where type = 'answer')""",
            (first_page,),
        )
    start_review(participant.home, participant.now)
    forget_text(participant, monkeypatch, "zebrafish")
    files = [path for path in participant.home.root.rglob("*") if path.is_file()]
    assert [path for path in files if b"zebrafish" in path.read_bytes()] == []
    answers = read_tables(lab, participant.write_bundle())["answers"]
    assert [(row["value"], row["page_id"]) for row in answers] == [("lookup", page), ("4", page)]


def test_the_dashboard_asks_the_last_questions_and_shows_answers_in_words(home, daemon, tmp_path):
    questions = (
        Question(id="intent", kind="intent"),
        Question(id="fun", kind="scale", text="Fun?", when="end", choices=("Dull", "Great")),
        Question(id="more", kind="text", text="Anything else?", when="end"),
    )
    lab = StudyFixture(tmp_path / "lab", questions=questions, ask_share=1, days=1)
    participant = lab.enrol_participant(now=time.time() - 100_000, home=home)
    page, _ = participant.search("moss", click=1)
    participant.answer_prompt("lookup", page)
    participant.send_events(*make_search_events("tides", participant.now + 1))
    participant.participation.close()
    visitor = create_session(home)
    assert "2 last questions" in visitor.post("study-start-review").text
    assert "Anything else?" in visitor.get("study").text
    rejected = visitor.post("study-answer", back="study", **{"end fun:value": "9"})
    assert "not an answer" in rejected.text and "Last questions" in rejected.text
    assert "Last questions" not in visitor.post("study-answer", **{"end fun:value": "2"}).text
    assert "not in the bundle: 2 answers" in visitor.get("study-review").text
    review = visitor.post("study-start-review").text
    assert "Fun? Great" in review and "Anything else? (skipped)" in review
    assert "To find one particular thing" in review and "About the search “moss”" in review
    stale = visitor.post("study-bundle", digest="stale", back="study-review")
    assert "nothing was saved" in stale.text and "Review the bundle" in stale.text
    assert load_enrolment(home).bundles == 0
