import gzip
import json

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.ensemble import HistGradientBoostingClassifier

from berrypick.cli import main
from berrypick.durations import DAY, HOUR
from berrypick.personalization.channels import training
from berrypick.personalization.channels.prediction import predict_channels
from berrypick.personalization.channels.trees import TreeData, TreeEnsemble
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.protocol.video import Played, Video, Watched
from berrypick.store.channels import ChannelIdentity, find_channel
from berrypick.store.database import open_database
from berrypick.store.watch_series import read_watch_series
from tests.support import NEW_YEAR, Searcher, run_cli
from tests.youtube.catalogue import BAIT, CHESS


def create_watch(at, name, channel_id=None):
    video = Video(id=f"{name}{at}", channel=name, channel_id=channel_id)
    return Watched(at=at, play=video.id, video=video)


def predict_names(db, at):
    return [prediction.channel.name for prediction in predict_channels(db, at)]


def test_the_hour_decides_between_two_daily_channels(searcher):
    for day in range(40):
        at = NEW_YEAR + day * DAY
        searcher.send_events(
            create_watch(at + 8 * HOUR, "Morning"), create_watch(at + 20 * HOUR, "Evening")
        )
        searcher.send_events(
            *(
                create_watch(at + (10 + 2 * n) * HOUR, f"Other {(day * 4 + n) % 50}")
                for n in range(4)
            )
        )
    assert predict_names(searcher.db, NEW_YEAR + 40 * DAY + 8 * HOUR)[0] == "Morning"
    assert predict_names(searcher.db, NEW_YEAR + 40 * DAY + 20 * HOUR)[0] == "Evening"


def test_a_habit_outlasts_a_thousand_later_watches(viewer, searcher):
    searcher.send_events(
        *(create_watch(searcher.now - DAY + 20 * n, f"Once {n}") for n in range(1000))
    )
    assert "Rook Lift" in predict_names(searcher.db, searcher.now)[:3]


@pytest.mark.parametrize("longer_index", [0, 1])
def test_played_time_decides_between_equal_counts(viewer, searcher, longer_index):
    for day in range(12):
        viewer.end_task(DAY).open_page("home", [])
        for index in (day % 2, 1 - day % 2):
            seconds = 600 if index == longer_index else 35
            video = replace(BAIT[index].video, id=f"v{day}-{index}")
            searcher.advance_clock(600)
            viewer.send_event(Played, play=video.id, video=video, media_seconds=seconds, seconds=35)
    assert predict_names(searcher.db, searcher.now + DAY)[0] == BAIT[longer_index].channel


def test_a_play_is_one_watch_with_its_latest_total(viewer, searcher):
    viewer.open_page("home", [])
    for seconds in (5, 40, 90):
        searcher.advance_clock(seconds)
        viewer.send_event(
            Played, play="p", video=BAIT[0].video, media_seconds=seconds, seconds=seconds
        )
    np.testing.assert_equal(
        read_watch_series(searcher.db, searcher.now)["seconds"], [np.nan] * 4 + [90]
    )


@given(
    watches=st.dictionaries(st.integers(0, 2000), st.sampled_from("abcd"), max_size=25),
    hour=st.integers(0, 2000),
)
def test_a_prediction_ignores_later_watches_and_the_order_of_import(watches, hour):
    def predict(items):
        searcher = Searcher(open_database(None))
        searcher.send_events(*(create_watch(NEW_YEAR + n * HOUR, name) for n, name in items))
        predictions = predict_channels(searcher.db, NEW_YEAR + hour * HOUR)
        return [(prediction.channel, prediction.probability) for prediction in predictions]

    assert predict(watches.items()) == predict(sorted(i for i in watches.items() if i[0] < hour))


def test_channels_are_keyed_by_id(viewer, searcher):
    chess_id, db = CHESS[0].channel_id, searcher.db
    searcher.send_events(create_watch(searcher.now - HOUR, "Rook Lift", "UCnamesake"))
    profile = ViewingProfile(db, searcher.now)
    assert profile.get_channel_affinity(CHESS[0].card) > 0
    assert profile.get_channel_affinity(replace(CHESS[0].video, channel_id="UCnamesake")) == 0
    renamed = replace(CHESS[5].video, channel="Rook TV", channel_handle="@rook")
    searcher.send_events(Watched(at=searcher.now - 1, play="renamed", video=renamed))
    assert db.execute("select name, watches from channels order by 1").fetchall() == [
        ("Rook Lift", 1),
        ("Rook TV", 5),
    ]
    assert find_channel(db, ChannelIdentity("Any name", handle="@rook"))[1].key == chess_id
    namesake, unknown = ChannelIdentity("Rook TV", handle="@other"), ChannelIdentity("Unknown")
    assert (find_channel(db, namesake), namesake.key) == (None, "@other")
    assert (find_channel(db, unknown), unknown.key) == (None, "name:Unknown")


def test_the_command_prints_one_line_for_each_time(home):
    db = open_database(home.create().database_path)
    Searcher(db).send_events(create_watch(NEW_YEAR, "Rook\x1b Lift"))
    db.close()
    output = run_cli("channels", "--json", "--at", str(NEW_YEAR), "--at", str(NEW_YEAR + 1))
    assert list(map(json.loads, output.splitlines())) == [
        {"at": NEW_YEAR, "channels": []},
        {"at": NEW_YEAR + 1, "channels": ["Rook\x1b Lift"]},
    ]
    assert run_cli("channels", "--at", str(NEW_YEAR + 1)).endswith(
        "Rook\\u001b Lift (watched on 1 day)\n"
    )
    for invalid in ("nan", "-1", "1e99", "noon"):
        assert CliRunner().invoke(main, ["channels", "--at", invalid]).exit_code == 2


def test_the_rebuilt_trees_predict_as_scikit_learn_does(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    watches = [[n * 5 * HOUR, int(30 * rng.random() ** 3), n] for n in range(150)]
    source, output = tmp_path / "watches.jsonl.gz", tmp_path / "trees.json"
    source.write_bytes(gzip.compress(json.dumps({"watches": watches}).encode()))
    fits, fit = [], HistGradientBoostingClassifier.fit

    def record_fit(classifier, matrix, labels):
        fits.append((fit(classifier, matrix, labels), matrix))
        return classifier

    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", record_fit)
    monkeypatch.setattr(training, "_TREE_COUNT", 8)
    monkeypatch.setattr(training, "_NEGATIVE_FRACTION", 1)
    assert "hit@10" in run_cli("build-channel-model", str(source), "--out", str(output))
    ((classifier, matrix),) = fits
    trees = TreeEnsemble(msgspec.json.decode(output.read_bytes(), type=TreeData))
    errors = abs(trees.predict_probabilities(matrix) - classifier.predict_proba(matrix)[:, 1])
    # Thresholds are rounded, which can move a sample that lies on one.
    assert np.quantile(errors, 0.95) < 1e-3
