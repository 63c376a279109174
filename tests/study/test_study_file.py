import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from berrypick.errors import BerrypickError
from berrypick.study import study_file
from berrypick.study.definition import AssignedTask, Condition, Question, Study
from berrypick.study.schedule import assign_conditions, assign_trials
from tests.study.participants import StudyFixture
from tests.support import ROOT, run_cli


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return StudyFixture(tmp_path_factory.mktemp("lab"), "video")


@pytest.mark.parametrize("template", ["basic", "field", "video"])
def test_a_new_study_is_valid_and_has_a_statement(tmp_path, template):
    run_cli("study", "new", tmp_path / "s", "--template", template)
    file, key = tmp_path / "s/study.toml", tmp_path / "s/study.key"
    assert "is in order" in run_cli("study", "check", file)
    assert key.stat().st_mode & 0o077 == 0
    assert "SECRET" not in file.read_text()
    statement = run_cli("study", "statement", file)
    assert ("query (hashed)" in statement) == (template == "field")
    assert "`trail`" not in statement
    before = key.read_text()
    assert "exists already" in run_cli("study", "new", tmp_path / "s", expected_exit_code=1)
    assert key.read_text() == before


@pytest.mark.parametrize(
    ("original", "replacement", "cause"),
    [
        ('mode = "adaptive"', 'mode = "adoptive"', "adaptive, forced, interleaved, log"),
        ('intent = "lookup"', 'intent = "Lookup"', "exploratory, lookup, repeat"),
        ('collect = ["results"', 'collect = ["passwords"', "notes, playback"),
        ("wait_hours = 2", "wiat_hours = 2", "no such key"),
        ("minutes = 15", 'minutes = "15"', "got `str`"),
        ('id = "repeat-2"', 'id = "repeat-1"', "used twice"),
        ('id = "repeat-2"', 'id = "repeat 2"', "letters, digits"),
        ('sites = ["youtube"]', 'sites = ["<all_urls>"]', "letters, digits"),
        ('sites = ["youtube"]', 'sites = ["bank.example"]', "does not read 'bank.example'"),
        ('public_key = "age1', 'public_key = "age2', "not an age public key"),
        ("days = 14", "days = 14 days", "not valid TOML"),
        ("days = 14", "days = nan", "Expected `float`"),
        ("days = 14", "starts = 9999-12-31", "is out of range"),
        ("days = 14", 'run = "rm -r"', "no such key"),
        ('[[conditions]]\nid = "adaptive"\nmode = "adaptive"', '[[conditions]]\nid = "a"', "requi"),
        ('when = "end"', 'when = "never"', "cannot be 'never'"),
    ],
)
def test_an_error_is_reported_with_its_line(lab, original, replacement, cause):
    text = lab.file.read_text()
    line = text[: text.index(original)].count("\n") + 1
    with pytest.raises(BerrypickError, match=rf"line {line}\b") as caught:
        study_file.parse_study(text.replace(original, replacement), "s.toml")
    assert cause in str(caught.value)


def test_every_mistake_is_reported_in_one_run(lab, tmp_path):
    text = re.sub(r"ends = .*", "ends = 2020-01-01 # !", lab.file.read_text())
    for original, replacement in (
        ('sites = ["youtube"]', 'sites = [\n"youtube", # a, [b\n"bank", # !\n3, # !\n]'),
        ('text = "full"', '"text" = "all" # !\ncolour = 1 # !'),
        ("repeat_tasks = true", "repeat_tasks = yes # !"),
        ('mode = "log"', 'mode = "lag" # !\nintent = "lookup"'),
        ('id = "adaptive"', 'id = "baseline" # !'),
        ("find the other.", "find the other.\n[[tasks]]\nminutes = 0\n"),
        ("minutes = 15", "minutes = -1 # !"),
        ('[[questions]]\nid = "suggestions"', "[[questions]] # !"),
    ):
        text = text.replace(original, replacement)
    (tmp_path / "s.toml").write_text(text)
    output = run_cli("study", "check", tmp_path / "s.toml", expected_exit_code=1)
    expected = [str(n) for n, line in enumerate(text.split("\n"), 1) if line.endswith("# !")]
    assert re.findall(r"line (\d+)", output) == expected
    assert "2020-01-01 is in the past" in output


def test_a_file_that_was_handed_out_keeps_its_digest_and_assignments(tmp_path):
    text = (ROOT / "tests/released/study.toml").read_text()
    study = study_file.parse_study(text, "study.toml")
    assert study.digest == "456bc4dc1e04"
    hard_first, easy_first = "hard:adaptive easy:plain", "easy:plain hard:adaptive"
    orders = [assign_trials(study, str(code)) for code in range(1, 5)]
    assert [" ".join(f"{t.id}:{c.id}" for t, c in order) for order in orders] == [
        hard_first,
        easy_first,
        easy_first,
        hard_first,
    ]
    (tmp_path / "s.toml").write_text(text)
    assert "schedule_version = 2" in run_cli("study", "check", tmp_path / "s.toml")


def test_a_file_saved_on_windows_is_the_same_study(lab, tmp_path):
    saved = tmp_path / "study.toml"
    saved.write_text(lab.file.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert study_file.read_study(saved).digest == lab.study.digest
    saved.write_text(lab.file.read_text(), encoding="utf-16")
    assert "Save it as UTF-8" in run_cli("study", "check", saved, expected_exit_code=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#" * 10**6, "longer than"), ("a = " + "[" * 50_000, "nested"), ("", "required")],
    ids=["long", "deep", "empty"],
)
def test_files_past_the_limits_are_refused(text, cause):
    with pytest.raises(BerrypickError, match=cause):
        study_file.parse_study(text, "s.toml")


@given(st.data())
def test_any_edit_parses_or_reports_a_line_number(lab, data):
    lines = lab.file.read_text().split("\n")
    invalid_values = st.sampled_from(
        ["[]", "{}", "-1", "1e400", '""', "true", "2026-01-01T10:00:00", "[[1]]"]
    )
    for n in data.draw(st.lists(st.integers(0, len(lines) - 1), min_size=1, max_size=3)):
        value = lines[n].partition("=")[0] + "=" + data.draw(invalid_values)
        lines[n] = data.draw(st.just(value) | st.text(max_size=5) | st.sampled_from(lines))
    try:
        assert study_file.parse_study("\n".join(lines), "s.toml").conditions
    except BerrypickError as error:
        assert re.search(r"line \d|end of document", str(error))


@pytest.mark.parametrize("count", [2, 3, 4])
def test_consecutive_codes_are_counterbalanced(lab, count):
    conditions = tuple(Condition(id=f"c{n}", mode="log") for n in range(count))
    study = replace(lab.study, conditions=conditions)
    orders = [[c.id for c in assign_conditions(study, f"P{n:02}")] for n in range(1, 13)]
    assert set(Counter((n, c) for o in orders for n, c in enumerate(o)).values()) == {12 // count}
    assert set(Counter(pair for o in orders for pair in pairwise(o)).values()) == {12 // count}
    between = replace(study, design="between")
    groups = Counter(c.id for n in range(1, 13) for c in assign_conditions(between, str(n)))
    assert list(groups.values()) == [12 // count] * count


def test_a_code_gives_one_schedule_however_it_is_typed(lab):
    trials = assign_trials(lab.study, "P07")
    assert trials == assign_trials(lab.study, " p７ ") != assign_trials(lab.study, "8")
    assert (trials[0].task.id, trials[0].condition) == ("watch", None)
    intents = Counter((t.condition.id, t.task.intent) for t in trials[1:])
    assert sorted(intents.values()) == [1, 1, 2, 2, 2, 2]
    assert f"7: watch, {trials[1].task.id} (" in run_cli(
        "study", "check", lab.file, "--participants", 7
    )


def test_tasks_can_be_partitioned_among_conditions(lab):
    study = replace(lab.study, repeat_tasks=False, tasks=lab.study.tasks[2:])
    trials = assign_trials(study, "3")
    assert len({trial.task.id for trial in trials}) == len(trials) == 4
    assert list(Counter(trial.condition.id for trial in trials).values()) == [2, 2]


def test_every_key_is_documented():
    guide = (ROOT / "docs/studies.md").read_text()
    keys = {
        key for kind in (Study, Condition, AssignedTask, Question) for key in kind.__struct_fields__
    }
    assert {key for key in keys if not re.search(rf"`\[*{key}\]*`", guide)} == set()
