"""The report's sections on the design and on the effects of conditions."""

from collections import Counter, defaultdict
from itertools import product

from berrypick.evaluation.intervals import Estimate
from berrypick.evaluation.report import IntervalPlot, Section, Table
from berrypick.store.erasure_scope import format_count
from berrypick.study.cohorts import Cohort
from berrypick.study.effects import ALPHA, ConditionEffect

# A standard deviation below this is floating-point error.
_ZERO_VARIANCE_TOLERANCE = 1e-9
# By the prefix of their `_showings` and `_clicks` columns.
_FEATURE_NAMES = {"card": "History card", "addition": "Additions", "next_query": "Next queries"}


def format_p_value(p: float | None) -> str | None:
    return None if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _describe_findings(effects: list[ConditionEffect]) -> str:
    if all(effect.difference.value is None for effect in effects):
        return (
            "The design is confounded: no difference between conditions can be told from a "
            "difference between tasks or their order, so none is estimated."
        )
    if all(effect.p is None for effect in effects):
        return "There are too few participants to test for an effect."
    findings = [
        f"“{effect.measure}” is {'higher' if (effect.difference.value or 0) > 0 else 'lower'} "
        f"under {effect.condition}."
        for effect in effects
        if effect.is_significant
    ]
    return " ".join(findings) or "No effect was found."


def _describe_method(cohort: Cohort) -> str:
    method = (
        "adjusted for the task and the trial's number, with a 95% interval that treats "
        "each participant as one cluster"
        if cohort.trials
        else f"in participants' own means, with a 95% {'paired' if cohort.paired else 'Welch'} "
        "t interval"
    )
    return (
        f"Each difference is from {cohort.conditions[0]}, {method}. An effect is named when p is "
        f"under {ALPHA} after Holm's correction for all differences in this report. Intervals need "
        "three participants a condition. A row counts those who have its measure."
    )


def _build_effects_plot(cohort: Cohort) -> IntervalPlot | None:
    plotted: dict[str, dict[str, Estimate]] = defaultdict(dict)
    for effect in cohort.effects:
        difference, deviation = effect.difference, effect.standard_deviation
        if deviation > _ZERO_VARIANCE_TOLERANCE and difference.value is not None:
            estimates = (difference.value, difference.low, difference.high)
            scaled = (None if x is None else x / deviation for x in estimates)
            plotted[effect.measure][effect.condition] = Estimate(*scaled)
    axis = f"Difference from {cohort.conditions[0]}, in standard deviations among participants"
    return IntervalPlot(axis, plotted, 0) if plotted else None


def _describe_omissions(cohort: Cohort) -> str:
    compared = {name for effect in cohort.effects for name in effect.participants}
    omitted = sorted({row["participant"] for row in cohort.participants} - compared)
    cause = "under both of two compared conditions" if cohort.paired else "to compare"
    text = f" Not compared, having no data {cause}: {', '.join(omitted)}." if omitted else ""
    if unfinished_count := len(cohort.trials) - len(cohort.finished_trials):
        text += f" Left out as unfinished: {format_count(unfinished_count, 'trial')}."
    return text


def _build_effects_section(cohort: Cohort, title: str) -> Section:
    if not cohort.effects:
        text = "No two conditions have data that can be compared."
        return Section(title, text + _describe_omissions(cohort))
    header = ["Measure", "Condition", "Participants", f"Mean, {cohort.conditions[0]}"]
    rows: list[list[object]] = [
        [
            effect.measure,
            effect.condition,
            f"{len(effect.participants)} of {len(cohort.participants)}",
            effect.reference_mean,
            "confounded" if effect.difference.value is None else effect.difference,
            format_p_value(effect.p),
        ]
        for effect in cohort.effects
    ]
    text = f"{_describe_findings(cohort.effects)} {_describe_method(cohort)}"
    table = Table([*header, "Difference", "Corrected p"], rows)
    return Section(title, text + _describe_omissions(cohort), [table], _build_effects_plot(cohort))


def _build_design_section(cohort: Cohort, title: str) -> Section:
    counts = Counter((trial["task"], trial["condition"]) for trial in cohort.finished_trials)
    by_task = {
        task: [counts[task, condition] for condition in cohort.conditions]
        for task in sorted({task for task, _ in counts})
    }
    if confounded := [task for task, row in by_task.items() if not all(row)]:
        text = (
            "Tasks are confounded with conditions. Not finished under every condition: "
            f"{', '.join(confounded)}."
        )
    elif any(len(set(row)) > 1 for row in by_task.values()):
        text = (
            "Tasks were not finished equally often under each condition. The effects allow for it."
        )
    else:
        text = "Each task was finished equally often under each condition."
    rows: list[list[object]] = [[task, *row] for task, row in by_task.items()]
    return Section(title, text, [Table(["Task", *cohort.conditions], rows, "Finished trials")])


def _build_features_section(cohort: Cohort, title: str) -> Section | None:
    rows: list[list[object]] = []
    for (prefix, name), condition in product(_FEATURE_NAMES.items(), cohort.conditions):
        units = [unit for unit in cohort.units if unit["condition"] == condition]
        showing_count, click_count = (
            sum(unit[f"{prefix}_{suffix}"] or 0 for unit in units)
            for suffix in ("showings", "clicks")
        )
        if showing_count or click_count:
            users = {unit["participant"] for unit in units if unit[f"{prefix}_clicks"]}
            rows.append([name, condition, showing_count, click_count, len(users)])
    header = ["Feature", "Condition", "Pages that showed it", "Clicks", "Participants who clicked"]
    text = "These counts are not tested, since the conditions decide where a feature appears."
    return Section(title, text, [Table(header, rows)]) if rows else None


def build_cohort_sections(cohorts: list[Cohort]) -> list[Section]:
    sections = []
    for cohort in cohorts:
        suffix = ""
        if len(cohorts) > 1:
            suffix = f": version {', '.join(cohort.versions)} ({', '.join(cohort.conditions)})"
        if len(cohort.conditions) > 1 or len(cohorts) > 1:
            sections.append(_build_effects_section(cohort, f"Effects by condition{suffix}"))
        if features := _build_features_section(cohort, f"Use of features{suffix}"):
            sections.append(features)
        if len(cohort.conditions) > 1 and cohort.finished_trials:
            sections.append(_build_design_section(cohort, f"Design{suffix}"))
    return sections


def build_versions_section(cohorts: list[Cohort]) -> Section:
    counts = Counter(
        (
            f"{row['study_version']} ({row['study_digest']})",
            row["design"],
            ", ".join(cohort.conditions),
            row["berrypick"],
            row["model"],
        )
        for cohort in cohorts
        for row in cohort.participants
    )
    text = "Everyone had the same study file."
    if len({key[0] for key in counts}) > 1:
        text = (
            "Participants had different study files. Those with the same design and condition ids "
            "are analysed together, and the others apart."
        )
    header = ["Study version", "Design", "Conditions", "Berrypick", "Model", "Participants"]
    return Section("Versions", text, [Table(header, [[*key, n] for key, n in counts.items()])])
