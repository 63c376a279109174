import csv
import gzip
import json

import pyrage
import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.config.home import Home
from berrypick.protocol.actions import Note, Noted
from berrypick.protocol.capture import Result, VisitLanded
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.video import Played, Video
from berrypick.store.bundle_tables import TABLES
from berrypick.store.read_only import open_snapshot
from berrypick.study import bundle
from berrypick.study.enrolment import edit_enrolment
from berrypick.study.merge import merge_bundles
from berrypick.study.review import leave_out_word
from tests.study.participants import StudyFixture
from tests.support import ROOT, query_database, run_cli

ALL_PARTS = ("results", "visits", "trails", "playback", "notes")


def query_merged_database(lab, query):
    with open_snapshot(lab.merged) as db:
        return db.execute(query).fetchall()


def run_merge(lab, *bundles, expected_exit_code=0):
    return run_cli(
        "study",
        "merge",
        *bundles,
        "--key",
        lab.key,
        "--out",
        lab.merged,
        expected_exit_code=expected_exit_code,
    )


def write_encrypted_bundle(lab, path, content):
    recipient = bundle.read_key(lab.key).to_public()
    path.write_bytes(pyrage.encrypt(gzip.compress(content, 1), [recipient]))
    return path


def record_word_in_every_field(participant, word):
    results = [Result(rank=1, url=f"https://{word}.example/{word}", title=word, snippet=word)]
    page, _ = participant.search(f"{word} care", click=1, results=results)
    visit, at = create_stable_id(participant.now - 60, page, 1), participant.now
    video = Video(id=word, channel=word, category=word)
    participant.send_events(
        VisitLanded(at=at, page=page, visit=visit, hop=1, url=f"https://more.{word}.example"),
        Noted(at=at, page=page, note=Note(what=word)),
        Played(at=at, page=page, play="play", video=video, title=word, seconds=40),
    )


@pytest.mark.parametrize("text", ["full", "hashed", "features"])
def test_text_is_shared_only_as_the_study_says(tmp_path, text):
    lab = StudyFixture(tmp_path, text=text, collect=ALL_PARTS)
    participants = [lab.enrol_participant("1"), lab.enrol_participant("2")]
    for participant in participants:
        record_word_in_every_field(participant, "zebrafish")
        participant.search("Zebrafish  Care")
    bundles = [participant.write_bundle() for participant in participants]
    assert b"zebrafish" not in bundles[0].read_bytes()
    assert ("zebrafish" in lab.read_bundle_text(bundles[0]).lower()) == (text == "full")
    assert participants[0].participation.enrolment.secret not in lab.read_bundle_text(bundles[0])
    run_merge(lab, *bundles)
    for view in ("results", "visits", "trail", "plays", "verdicts", "tasks"):
        assert query_merged_database(lab, f"select count(distinct participant) from {view}") == [
            (2,)
        ]
    # Hashes are equal within one participant, and differ between participants.
    distinct_count = {"full": 2, "hashed": 2, "features": 0}[text]
    assert query_merged_database(
        lab, "select count(distinct query), min(query_terms) from pages"
    ) == [(distinct_count, 2)]
    assert query_merged_database(
        lab, "select count(*) from pages where reformulation = 'repeat'"
    ) == [(2,)]


def test_uncollected_parts_are_not_in_the_bundle(tmp_path):
    lab = StudyFixture(tmp_path, collect=())
    participant = lab.enrol_participant()
    record_word_in_every_field(participant, "zebrafish")
    assert (
        lab.read_bundle_text(participant.write_bundle()).count("zebrafish") == 2
    )  # The query, as the task's name too.


def test_pages_recorded_between_withdrawal_and_reload_are_not_shared(tmp_path):
    lab = StudyFixture(tmp_path)
    participant = lab.enrol_participant()
    participant.search("moss")
    with edit_enrolment(participant.home) as enrolment:
        enrolment.withdraw(participant.now + 1)
    participant.search("zebrafish")
    plaintext = lab.read_bundle_text(participant.write_bundle())
    assert "moss" in plaintext and "zebrafish" not in plaintext


def test_a_later_bundle_replaces_an_earlier_one_in_every_byte(tmp_path):
    lab = StudyFixture(tmp_path, collect=ALL_PARTS, ask_share=1)
    participant = lab.enrol_participant()
    record_word_in_every_field(participant, "zebrafish")
    participant.search("fish care")
    first = participant.write_bundle("first.age")
    assert "1 added, 1 already there" in run_merge(lab, first, first)
    with edit_enrolment(participant.home) as enrolment:
        leave_out_word(enrolment, "ZEBRAFISH")
    participant.search("moss")
    participant.now -= 1000
    assert "1 updated, 1 already there" in run_merge(
        lab, participant.write_bundle("second.age"), first
    )
    assert query_merged_database(lab, "select query from pages") == [("fish care",), ("moss",)]
    assert query_merged_database(lab, "select bundle, left_out from participants") == [(2, 1)]
    assert b"zebrafish" not in lab.merged.read_bytes()


@pytest.fixture(scope="module")
def valid_bundle(tmp_path_factory):
    lab = StudyFixture(tmp_path_factory.mktemp("lab"))
    participant = lab.enrol_participant()
    participant.search("=1+1 <b>moss</b>", click=1)
    return lab, participant.write_bundle()


def test_bad_bundles_are_named_and_skipped(valid_bundle, tmp_path):
    lab, valid_path = valid_bundle
    text, data = lab.read_bundle_text(valid_path).encode(), valid_path.read_bytes()
    other = text.replace(b'"p-', b'"q-')
    (tmp_path / "cut.age").write_bytes(data[:-30])
    (tmp_path / "flipped.age").write_bytes(data[:-30] + bytes([data[-30] ^ 1]) + data[-29:])
    (tmp_path / "letter.txt").write_text("Dear researcher")
    with (tmp_path / "huge.age").open("wb") as file:
        file.truncate(bundle.MAX_BUNDLE_BYTES + 1)
    write_encrypted_bundle(lab, tmp_path / "bomb.age", other + b" " * (17 << 20))
    write_encrypted_bundle(lab, tmp_path / "deep.age", other + b'["pages",' + b"[" * 100_000)
    write_encrypted_bundle(lab, tmp_path / "table.age", other + b'["participants",[]]')
    write_encrypted_bundle(lab, tmp_path / "study.age", other.replace(b'"basic-', b'"other-'))
    write_encrypted_bundle(lab, tmp_path / "newer.age", b'{"format":99}')
    foreign = StudyFixture(tmp_path / "elsewhere").enrol_participant().write_bundle()
    causes = {
        "cut.age": "damaged",
        "flipped.age": "damaged",
        "letter.txt": "not a bundle",
        "huge.age": "over the limit",
        "bomb.age": "more than the limit",
        "deep.age": "damaged",
        "table.age": "damaged",
        "study.age": "belongs to the study",
        "newer.age": "upgrade",
        "missing.age": "no such file",
        foreign: "another key",
    }
    output = run_merge(lab, valid_path, *(tmp_path / name for name in causes)).splitlines()
    for line, (name, cause) in zip(output[1:], causes.items(), strict=False):
        assert line.startswith(f"{tmp_path / name}: skipped") and cause in line
    assert f"{len(causes)} skipped" in output[-1]
    assert query_merged_database(lab, "select count(*) from participants join pages") == [(1,)]


@given(st.data())
def test_an_edited_bundle_is_merged_atomically_or_skipped(valid_bundle, tmp_path_factory, data):
    lab, valid_path = valid_bundle
    parts = lab.read_bundle_text(valid_path).split(",")
    invalid_values = ["null", "-1", "1e999", "9" * 30, '"\\ud800"', "[]", "{}", "true", '"x"', "\n"]
    parts[data.draw(st.integers(0, len(parts) - 1))] = data.draw(st.sampled_from(invalid_values))
    directory = tmp_path_factory.mktemp("edited")
    edited = write_encrypted_bundle(lab, directory / "b.age", ",".join(parts).encode())
    (result,) = merge_bundles([edited], lab.key, directory / "out.db")
    assert (directory / "out.db").exists() == (result.outcome == "added")


def test_merging_never_writes_into_another_database(valid_bundle, home):
    lab, valid_path = valid_bundle
    run_cli("sql", "select 1")
    output = run_cli(
        "study",
        "merge",
        valid_path,
        "--key",
        lab.key,
        "--out",
        home.database_path,
        expected_exit_code=1,
    )
    assert "not a merged study" in output
    assert query_database(Home(home.root), "select * from pages") == []
    assert "no age secret key" in run_cli(
        "study", "merge", valid_path, "--key", lab.file, "--out", lab.merged, expected_exit_code=1
    )


def test_the_merged_file_exports(valid_bundle, tmp_path):
    lab, valid_path = valid_bundle
    run_merge(lab, valid_path)
    for file_format in ("csv", "parquet", "jsonl"):
        run_cli("export", "--db", lab.merged, "--format", file_format, "--out", tmp_path)
    with (tmp_path / "pages.csv").open(encoding="utf-8-sig") as file:
        (page,) = csv.DictReader(file)
    assert page["participant"].startswith("p-") and page["query"].startswith("'=1+1")
    assert {path.stem for path in tmp_path.glob("*.parquet")} >= {"participants", *TABLES}
    line = json.loads((tmp_path / "searches.jsonl").read_text())
    (interaction,) = line["interactions"]
    assert (line["user"], len(interaction["results"])) == (page["participant"], 5)
    assert (interaction["clicks"][0]["rank"], interaction["clicks"][0]["dwell"]) == (1, 60)


def test_every_table_is_documented():
    guide = (ROOT / "docs/studies.md").read_text()
    assert [name for name in ("participants", *TABLES) if f"`{name}`" not in guide] == []
