import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from berrypick.config.home import Home
from berrypick.errors import BerrypickError

if TYPE_CHECKING:
    from berrypick.evaluation.report import Report

_FORMAT_BY_SUFFIX = {".json": "json", ".html": "html", ".htm": "html"}
_FALLBACK_TERMINAL_WIDTH = 140


def _run_intent_evaluation(file: Path | None) -> tuple[object, "Report"]:
    # Imported late, so that listing the commands does not load scikit-learn.
    from berrypick.evaluation.experiment import evaluate_intent
    from berrypick.evaluation.intent_report import build_intent_report
    from berrypick.evaluation.labelled_log import read_labelled_tasks
    from berrypick.store.labelled_tasks import is_database, read_corrected_tasks

    if file:
        source = file.name
        tasks = read_corrected_tasks(file) if is_database(file) else read_labelled_tasks(file)
        empty_message = (
            f'{file} has no task with a correction or a "label", and no reported intent.'
        )
    else:
        source = "Your corrected tasks, which lean towards those the engine got wrong"
        database = Home.get_default().database_path
        tasks = read_corrected_tasks(database) if database.exists() else []
        empty_message = (
            "You have not corrected a verdict yet. Correct some, or name a labelled log."
        )
    if not tasks:
        raise BerrypickError(empty_message)
    result = evaluate_intent(source, tasks)
    return result, build_intent_report(result)


def _run_ranking_evaluation(file: Path | None) -> tuple[object, "Report"]:
    from berrypick.evaluation.ranking_report import build_ranking_report

    return build_ranking_report(file)


def _render_report(result: object, report: "Report", output_format: str) -> str:
    from berrypick.evaluation.report import render_html, render_text

    if output_format == "json":
        return msgspec.json.format(msgspec.json.encode(result)).decode() + "\n"
    if output_format == "html":
        return render_html(report)
    return render_text(report, shutil.get_terminal_size((_FALLBACK_TERMINAL_WIDTH, 0)).columns)


@click.command()
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "--ranking",
    is_flag=True,
    help="Instead, rank your past searches again under other settings, and report the self-test.",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "html"]),
    help="By default, what the name given to --out suggests, or else a table.",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write to this file instead of printing.",
)
def command(file: Path | None, ranking: bool, output_format: str | None, out: Path | None) -> None:
    """Measure how well intent is recognised.

    FILE is a search log with `label` and `group` keys, or a merged study database. Without it,
    the tasks that you corrected are used.
    """
    if out and not out.parent.is_dir():
        raise BerrypickError(f"The directory of --out, {out.parent}, does not exist.")
    input_path = file or Home.get_default().database_path
    if out and out.exists() and input_path.exists() and out.samefile(input_path):
        raise BerrypickError(f"--out would overwrite {out}, which is being evaluated.")
    default_format = _FORMAT_BY_SUFFIX.get(out.suffix.lower() if out else "", "table")
    run_evaluation = _run_ranking_evaluation if ranking else _run_intent_evaluation
    text = _render_report(*run_evaluation(file), output_format or default_format)
    if out:
        out.write_text(text, encoding="utf-8")
        click.echo(f"Wrote {out}")
    else:
        click.echo(text, nl=False)
