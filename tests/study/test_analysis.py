"""The views for analysis, their documented examples, and merged files of the released version."""

import re
import sqlite3
from contextlib import closing

import pytest

from berrypick.store.read_only import get_view_names, open_snapshot
from berrypick.store.study_views import MEASURE_COLUMNS
from berrypick.study.definition import AssignedTask
from berrypick.study.merge import merge_bundles
from tests.study.participants import StudyFixture
from tests.support import ROOT, run_cli

GUIDE = (ROOT / "docs/study-analysis.md").read_text(encoding="utf-8")
RELEASED = ROOT / "tests/released"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """One participant, whose first trial has unrelated queries and whose second has none."""
    lab = StudyFixture(tmp_path_factory.mktemp("lab"), tasks=(AssignedTask(id="t", prompt="Go."),))
    participant = lab.enrol_participant()
    for queries, score in ((["moss", "violin strings", "canal locks"], "4"), ([], "2")):
        participant.answer_prompt()
        for query, click in zip(queries, (2, 4, None), strict=False):
            participant.search(query, click, dwell=10 * (click or 0))
        for value in (None, "lookup", score):
            participant.answer_prompt(value)
    list(merge_bundles([participant.write_bundle()], lab.key, lab.merged))
    return lab


def test_a_trial_has_one_row_however_the_engine_segments_it(lab):
    with open_snapshot(lab.merged) as db:
        assert db.execute("select count(*) from tasks").fetchone()[0] > 1
        rows = db.execute(
            """select trial, queries, clicks, dwell_seconds, seconds, first_click_rank,
            long_visit_share, score_satisfaction, answer_intent from trial_measures"""
        ).fetchall()
        assert db.execute("select * from task_measures").fetchall() == []
    assert rows == [
        (1, 3, 2, 60, 82, 3, 0.5, 4, "lookup"),
        (2, 0, 0, 0, 1, None, None, 2, "lookup"),
    ]
    assert [name for name in MEASURE_COLUMNS if f"`{name}`" not in GUIDE] == []


def test_the_pandas_example_runs(lab, tmp_path, monkeypatch):
    (tmp_path / "study.db").write_bytes(lab.merged.read_bytes())
    monkeypatch.chdir(tmp_path)
    variables = {}
    exec(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1], variables)
    assert sorted(variables["means"]["queries"]) == [0, 3]


def test_parquet_types_do_not_depend_on_the_rows(lab, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    own_log = lab.directory / "home-1/study/berrypick.db"
    for source, prefix in ((lab.merged, "merged_"), (own_log, "derived_")):
        emptied = tmp_path / f"{prefix}empty.db"
        with open_snapshot(source) as original, closing(sqlite3.connect(emptied)) as db:
            original.backup(db)
            tables = "select name from pragma_table_list where type = 'table' and name glob ?"
            for (table,) in db.execute(tables, (f"{prefix}*",)).fetchall():
                db.execute(f"delete from {table}")
            db.commit()
            views = get_view_names(db)
        outputs = [tmp_path / f"{prefix}{name}" for name in ("full", "empty")]
        for path, output in zip((source, emptied), outputs, strict=True):
            run_cli("export", "--db", path, "--format", "parquet", "--out", output)
        for view in views:
            full, empty = (parquet.read_schema(output / f"{view}.parquet") for output in outputs)
            assert full == empty, view
    plays = parquet.read_schema(tmp_path / "merged_full/plays.parquet")
    assert [str(plays.field(name).type) for name in ("title", "seconds", "skips")] == [
        "string",
        "double",
        "int64",
    ]


def test_a_released_merged_file_is_reported_and_added_to(tmp_path):
    merged = tmp_path / "study.db"
    with closing(sqlite3.connect(merged)) as db:
        db.executescript((RELEASED / "merged.sql").read_text(encoding="utf-8"))
    content = merged.read_bytes()
    run_cli("study", "report", merged)
    assert "1 participants and 3 pages" in merged.with_suffix(".html").read_text(encoding="utf-8")
    assert merged.read_bytes() == content
    list(merge_bundles([RELEASED / "bundle.age"], RELEASED / "researcher-key.txt", merged))
    with open_snapshot(merged) as db:
        rows = db.execute("select queries, clicks, dwell_seconds, seconds from task_measures")
        assert rows.fetchall() == [(1, 1, 40, 43)] * 3
