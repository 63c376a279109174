import csv

import pytest

from berrypick.intent.video_tree import (
    CASES,
    ViewingFeatures,
    build_tree,
    classify_viewing,
    compute_information_gain,
)
from tests.support import REFERENCE_DIRECTORY, needs_reference


def read_paper_table(number):
    with (REFERENCE_DIRECTORY / "papers" / f"ide-table-{number}.csv").open(
        encoding="utf-8"
    ) as file:
        return [
            (ViewingFeatures(*map(int, row[1:4])), *row[4:]) for row in list(csv.reader(file))[1:]
        ]


def test_splits_match_the_paper():
    root = build_tree()
    splits = [
        (ViewingFeatures._fields[s.feature], s.threshold) for s in (root, root.at_most, root.above)
    ]
    assert splits == [("query_words", 1), ("scroll_depth", 51), ("seconds_to_first_video", 58)]
    assert compute_information_gain(CASES, 0, 1) == pytest.approx(0.253, abs=5e-4)


@pytest.mark.parametrize(
    ("viewing", "intent"),
    [
        ((1, 500, 51), "repeat"),
        ((1, 500, 52), "exploratory"),
        ((2, 58, 500), "lookup"),
        ((2, 59, 0), "exploratory"),
    ],
)
def test_each_side_of_each_threshold(viewing, intent):
    assert classify_viewing(ViewingFeatures(*viewing)).intent == intent


@needs_reference
def test_tree_trains_on_table_1_and_reproduces_table_3():
    assert sorted(CASES) == sorted(read_paper_table(1))
    rows = read_paper_table(3)
    assert [classify_viewing(viewing).intent for viewing, _, _ in rows] == [
        paper for _, _, paper in rows
    ]
    assert (len(rows), sum(true == paper for _, true, paper in rows)) == (25, 15)
