"""The report of `berrypick evaluate --ranking`."""

from pathlib import Path

import msgspec

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.evaluation.progress import track_progress
from berrypick.evaluation.ranking_effect import SelfTest, get_learned_trust, measure_ranking_effect
from berrypick.evaluation.ranking_replay import ReplayScores, replay_settings
from berrypick.evaluation.report import IntervalPlot, Report, Section, Table
from berrypick.protocol.fields import INTENTS
from berrypick.store.database import Connection
from berrypick.store.read_only import is_event_log, open_snapshot

_CONCLUSIONS = {
    "too few": "That is too few to tell.",
    "ours": "You prefer Berrypick's order.",
    "site": "You prefer the site's order.",
    "no difference": "No difference shows yet.",
}


def _build_self_test_section(test: SelfTest) -> Section:
    if not (test.wins or test.losses or test.ties):
        return Section("Self-test", "It has no clicks yet. Turn it on in the dashboard's settings.")
    return Section(
        "Self-test",
        f"With both orders interleaved, Berrypick won {test.wins}, lost {test.losses} and tied"
        f" {test.ties}. Its share of the wins lies between {test.low:.0%} and {test.high:.0%}"
        f" (95% interval). {_CONCLUSIONS[test.conclusion]}",
    )


def _build_trust_section(db: Connection) -> Section:
    rows: list[list[object]] = [
        [observer, intent, *beliefs]
        for intent in INTENTS
        for observer, beliefs in get_learned_trust(db, intent).items()
    ]
    table = Table(["Observer", "Intent", "At the start", "Now"], rows)
    return Section("Trust", "How far each observer is believed, after your clicks.", [table])


def _build_settings_section(replayed: ReplayScores) -> Section:
    scores = replayed.scores
    rows: list[list[object]] = [
        [name, score.gain, score.better, score.worse] for name, score in scores.items()
    ]
    return Section(
        "Other settings",
        "The change in the reciprocal rank of your first click, beside the site's order. People"
        " click what is put first, so this flatters whichever order you were shown; the self-test"
        " does not.",
        [Table(["Setting", "Gain (95% interval)", "Better", "Worse"], rows)],
        IntervalPlot("Gain", {name: {"Gain": score.gain} for name, score in scores.items()}, 0),
    )


def build_ranking_report(file: Path | None) -> tuple[dict[str, object], Report]:
    """Return the figures and the report for the database `file`, by default the user's own."""
    path = file or Home.get_default().database_path
    if file and not is_event_log(file):
        raise BerrypickError(
            f"--ranking reads one person's database, and {file} is not one."
            " For a search log, `berrypick import` it into an empty BERRYPICK_HOME first."
        )
    if not path.exists():
        raise BerrypickError("Nothing has been recorded yet.")
    with open_snapshot(path) as db:
        replayed = replay_settings(db, lambda tasks: track_progress(tasks, "Replaying"))
        effect, trust = measure_ranking_effect(db), _build_trust_section(db)
    if not replayed.searches:
        raise BerrypickError("No result has been opened yet, so there is nothing to score.")
    report = Report(
        "How well results are ranked",
        f"{replayed.searches:,} searches with a click, ranked again.",
        [_build_settings_section(replayed), _build_self_test_section(effect.self_test), trust],
    )
    figures = {"self_test": effect.self_test._asdict(), "shown": effect.total._asdict()}
    return msgspec.structs.asdict(replayed) | figures, report
