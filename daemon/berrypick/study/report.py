"""Builds the report for a merged study."""

from collections import Counter, defaultdict
from pathlib import Path

from berrypick.evaluation.report import IntervalPlot, Report, Section, Table
from berrypick.protocol.fields import INTENTS
from berrypick.store import study_measures
from berrypick.store.labelled_tasks import LabelledTask, read_corrected_tasks
from berrypick.store.merged_study import open_merged_snapshot
from berrypick.store.study import iterate_view_rows
from berrypick.store.study_measures import DataQuality, MeansByCondition
from berrypick.study.cohorts import analyse_cohorts
from berrypick.study.effects import estimate_mean
from berrypick.study.effects_report import (
    build_cohort_sections,
    build_versions_section,
    format_p_value,
)


def _build_interleaving_section(wins: MeansByCondition) -> Section:
    tests = {
        name: (len(won), *estimate_mean(list(won.values()), 0.5)) for name, won in wins.items()
    }
    return Section(
        "Interleaving",
        "Of the mixed lists where one order earned more clicks, the share that Berrypick's won: "
        "the mean over participants, with a 95% t interval. One half is no difference.",
        [
            Table(
                ["Condition", "Participants", "Share won", "p"],
                [
                    [name, participant_count, share, format_p_value(p)]
                    for name, (participant_count, share, p) in tests.items()
                ],
            )
        ],
        IntervalPlot("Share won", {name: {"won": test[1]} for name, test in tests.items()}, 0.5),
    )


def _build_accuracy_section(tasks: list[LabelledTask]) -> Section:
    title = "Accuracy against reported intents"
    if not tasks:
        return Section(title, "Nobody reported an intent, and no assigned task has one.")
    shares: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for task in tasks:
        for moment, prediction in (("First", task.first), ("Last", task.last)):
            shares[f"{moment} verdict right"][task.group].append(prediction.intent == task.label)
            shares[f"{moment} verdict unsure"][task.group].append(prediction.intent == "unsure")
    estimates = {
        name: estimate_mean([sum(outcomes) / len(outcomes) for outcomes in participants.values()])[
            0
        ]
        for name, participants in shares.items()
    }
    pairs = Counter((task.label, task.last.intent) for task in tasks)
    verdict_labels = (*INTENTS, "unsure")
    confusion = Table(
        ["Reported", *verdict_labels],
        [[label, *(pairs[label, verdict] for verdict in verdict_labels)] for label in INTENTS],  # type: ignore[index]
        "Tasks by their last verdict",
    )
    return Section(
        title,
        f"{len(tasks):,} tasks, each with the intent that its participant reported or else the one "
        "of its assigned task. Shares are means over participants, with 95% t intervals. "
        "The line marks a guess among three.",
        [Table(["Measure", "Share"], [list(row) for row in estimates.items()]), confusion],
        IntervalPlot(
            "Share of tasks",
            {name: {"share": estimate} for name, estimate in estimates.items()},
            1 / 3,
        ),
    )


def _build_quality_section(participants: list[DataQuality]) -> Section:
    header = ["Participant", "Conditions", "Pages", "Active days", "Longest gap, h", "Unreadable"]
    header += ["Clock jumps", "Paused, h", "Left out", "Withdrew"]
    rows: list[list[object]] = [[*q[:-1], "yes" if q.withdrawn else "no"] for q in participants]
    return Section(
        "Data quality",
        "A gap is time with no page, between consent and the end or the bundle. Unreadable pages "
        "mean that a site's rules failed. A clock jump is a page dated over a minute before the "
        "one before it.",
        [Table(header, rows)],
    )


def build_study_report(path: Path) -> Report:
    with open_merged_snapshot(path) as db:
        participants = list(iterate_view_rows(db, "participants"))
        cohorts = analyse_cohorts(db, participants)
        sections = build_cohort_sections(cohorts)
        if wins := study_measures.compute_interleaving_wins(db):
            sections.append(_build_interleaving_section(wins))
        sections.append(_build_accuracy_section(read_corrected_tasks(path)))
        if counts := study_measures.count_answers(db):
            table = Table(["Question", "Answer", "Times", "Participants"], [*map(list, counts)])
            sections.append(Section("Answers", "Written ones are in the merged file.", [table]))
        quality = study_measures.assess_data_quality(db)
    first = cohorts[0].participants[0]
    summary = (
        f"{len(participants):,} participants and {sum(q.pages for q in quality):,} pages, "
        f"{first['design']} participants, in the study {first['study']}."
    )
    if (version_count := len({row["study_digest"] for row in participants})) > 1:
        summary += f" They had {version_count} versions of the study file: see Versions."
    sections += [_build_quality_section(quality), build_versions_section(cohorts)]
    return Report(first["title"], summary, sections)
