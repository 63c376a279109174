"""Builds the report of an intent evaluation."""

from berrypick.evaluation.classifiers import REFERENCE_CLASSIFIER
from berrypick.evaluation.experiment import ALL_GROUPS, ClassifierResults, Evaluation
from berrypick.evaluation.intervals import MIN_GROUP_COUNT
from berrypick.evaluation.metrics import Scores
from berrypick.evaluation.report import CalibrationPlot, IntervalPlot, Report, Section, Table
from berrypick.protocol.fields import INTENTS

_RANDOM_AUC = 0.5
_AUC_AXIS = "AUC (0.5 is chance)"
_METRICS = {
    "AUC": "auc",
    "Accuracy": "accuracy",
    "Precision": "precision",
    "Recall": "recall",
    "F1": "f1",
}


def _build_scores_table(row_header: str, rows: dict[str, Scores], caption: str = "") -> Table:
    """Only AUC and accuracy have intervals, so that the table fits a terminal."""
    return Table(
        [row_header, *_METRICS],
        [
            [name, row.auc, row.accuracy, row.precision.value, row.recall.value, row.f1.value]
            for name, row in rows.items()
        ],
        caption,
    )


def _build_engine_section(result: Evaluation) -> Section:
    stages, intents = result.engine, (*INTENTS, "unsure")
    metrics = Table(
        ["", *stages],
        [
            ["Gave a verdict", *(stage.decided for stage in stages.values())],
            ["Right when it did", *(stage.right_when_decided for stage in stages.values())],
            *(
                [name, *(getattr(stage.scores, key) for stage in stages.values())]
                for name, key in _METRICS.items()
            ),
        ],
    )
    verdicts = Table(
        ["Label, by last verdict", *intents],
        [
            [label, *(counts.get(intent, 0) for intent in intents)]
            for label, counts in stages["last verdict"].verdicts.items()
        ],
    )
    text = (
        "What it said of each task at the first list, and in the end. Verdicts set by a correction "
        "are left out. Accuracy, precision, recall and F1 take a chance over 0.5 as exploratory, "
        'even where the verdict was "unsure".'
    )
    return Section("The live engine", text, [metrics, verdicts])


def _build_classifier_section(result: Evaluation, classifiers: ClassifierResults) -> Section:
    engine = {"live engine": result.engine["last verdict"].scores}
    rows = {**classifiers.by_features, "every observer": engine}
    return Section(
        "Five classifiers on the Berry Picking features",
        "Each of the seven combinations of feature groups, cross-validated with whole groups of "
        "tasks held out. The engine's last verdict is beside them. "
        "Among 35 trials, one or two may clear chance by luck.",
        [_build_scores_table("", row, name) for name, row in rows.items()],
        IntervalPlot(
            _AUC_AXIS,
            {
                name: {classifier: scores.auc for classifier, scores in row.items()}
                for name, row in rows.items()
            },
            _RANDOM_AUC,
        ),
    )


def _build_ablation_section(classifiers: ClassifierResults) -> Section:
    rows = {
        "none": classifiers.by_features[ALL_GROUPS][REFERENCE_CLASSIFIER],
        **classifiers.without_feature,
    }
    return Section(
        "Leaving one feature out",
        f"The {REFERENCE_CLASSIFIER}, which did best in the paper. "
        "A feature matters if the scores fall.",
        [_build_scores_table("Left out", rows)],
        IntervalPlot(_AUC_AXIS, {name: {"": row.auc} for name, row in rows.items()}, _RANDOM_AUC),
    )


def _build_correlation_section(result: Evaluation) -> Section:
    non_constant = [name for name, row in result.correlations.items() if row[name] is not None]
    rows: list[list[object]] = [
        [f"{n} {a}", *(result.correlations[a][b] for b in non_constant[: n - 1])]
        for n, a in enumerate(non_constant, 1)
    ]
    return Section(
        "Correlations",
        "Pearson's, among the features and with the label. Those that never vary are left out.",
        [Table(["", *map(str, range(1, len(non_constant)))], rows, heat=True)],
    )


def _build_calibration_section(result: Evaluation) -> Section:
    models = {
        f"engine, {name}": (stage.calibration, stage.scores.brier)
        for name, stage in result.engine.items()
    }
    if classifiers := result.classifiers:
        models[REFERENCE_CLASSIFIER] = (
            classifiers.calibration,
            classifiers.by_features[ALL_GROUPS][REFERENCE_CLASSIFIER].brier,
        )
    return Section(
        "Calibration",
        "Of the tasks given a 70% chance of being exploratory, 70% should be. The error is the "
        "mean gap over ten bins. For it and the Brier score, lower is better.",
        [
            Table(
                ["", "Error", "Brier score"],
                [[name, curve.error, brier] for name, (curve, brier) in models.items()],
            )
        ],
        CalibrationPlot({name: curve.bins for name, (curve, _) in models.items()}),
    )


def build_intent_report(result: Evaluation) -> Report:
    labels = ", ".join(f"{count:,} {label}" for label, count in result.labels.items())
    intervals = (
        "In brackets are 95% intervals over groups."
        if result.groups >= MIN_GROUP_COUNT
        else f"Intervals need {MIN_GROUP_COUNT} groups."
    )
    sections = [_build_engine_section(result)]
    if classifiers := result.classifiers:
        sections += [
            _build_classifier_section(result, classifiers),
            _build_ablation_section(classifiers),
            _build_correlation_section(result),
        ]
    else:
        sections.append(Section("The classifiers were not run", result.skipped or ""))
    return Report(
        "Intent evaluation",
        f"{result.source}. Tasks: {labels}. Groups: {result.groups:,}. {intervals}",
        [*sections, _build_calibration_section(result)],
    )
