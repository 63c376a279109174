"""`berrypick study`: the researcher's commands."""

from collections import Counter
from datetime import date
from pathlib import Path

import click

from berrypick.cli._common import escape_control_characters
from berrypick.errors import BerrypickError
from berrypick.study import study_file
from berrypick.study.merge import merge_bundles
from berrypick.study.schedule import assign_conditions, assign_trials, may_be_confounded

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("new")
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--template",
    type=click.Choice(sorted(path.stem for path in study_file.TEMPLATES.glob("*.toml"))),
    default="basic",
    show_default=True,
)
def create_study(directory: Path, template: str) -> None:
    """Write a ready-to-run study file and its private key."""
    file, key = study_file.create_study(directory, template, date.today())
    click.echo(f"Wrote {file}. Put your own contact and consent text in it, then send it out.")
    click.echo(f"Wrote {key}. Keep it secret, and keep a copy: nothing else opens the bundles.")


@click.command("check")
@click.argument("file", type=EXISTING_FILE)
@click.option(
    "--participants",
    type=click.IntRange(0, 100_000),
    default=0,
    help="Also print what the codes 1 to this number are assigned.",
)
def check_study(file: Path, participants: int) -> None:
    """Validate a study file, and report each error with its line number."""
    study = study_file.read_study(file, date.today())
    click.echo(f"{file} is in order. Its digest is {study.digest}.")
    if may_be_confounded(study):
        click.echo(
            "Warning: its tasks may be confounded with its conditions. Unless it has been handed "
            "out already, add `schedule_version = 2` beside `design`.",
            err=True,
        )
    for code in map(str, range(1, participants + 1)):
        trials = [
            f"{task.id} ({assigned.id})" if assigned else task.id
            for task, assigned in assign_trials(study, code)
        ]
        order = trials or [condition.id for condition in assign_conditions(study, code)]
        click.echo(f"{code}: {', '.join(order)}")


@click.command("statement")
@click.argument("file", type=EXISTING_FILE)
def print_statement(file: Path) -> None:
    """Print a data statement for an ethics review, as Markdown."""
    from berrypick.study.statement import render_data_statement

    click.echo(render_data_statement(study_file.read_study(file)), nl=False)


@click.command("merge")
@click.argument("bundles", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--key", required=True, type=EXISTING_FILE, help="The study.key of `study new`.")
@click.option("--out", required=True, type=NEW_FILE, help="A new database, or one to add to.")
def merge_study(bundles: tuple[Path, ...], key: Path, out: Path) -> None:
    """Merge bundles, or directories of them, into one SQLite file."""
    outcomes: Counter[str] = Counter()
    for path, outcome, detail in merge_bundles(bundles, key, out):
        outcomes[outcome] += 1
        click.echo(
            escape_control_characters(f"{path}: {outcome}, {detail}"), err=outcome == "skipped"
        )
    if outcomes.total() == outcomes["skipped"]:
        raise BerrypickError("No bundle could be used.")
    click.echo(f"{out}: {', '.join(f'{count:,} {name}' for name, count in outcomes.items())}.")


@click.command("report")
@click.argument("database", type=EXISTING_FILE)
@click.option("--out", type=NEW_FILE, help="By default, the database's name with .html.")
def write_report(database: Path, out: Path | None) -> None:
    """Write an HTML report on a merged study."""
    from berrypick.evaluation.report import render_html
    from berrypick.study.report import build_study_report

    out = out or database.with_suffix(".html")
    if out.exists() and out.samefile(database):
        raise BerrypickError(f"The report would overwrite {database}. Give another --out.")
    out.write_text(render_html(build_study_report(database)), encoding="utf-8")
    click.echo(f"Wrote {out}")


COMMANDS = (create_study, check_study, print_statement, merge_study, write_report)
