from collections.abc import Iterable
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from berrypick import daemon_process
from berrypick.cli._common import escape_control_characters, lower_process_priority
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.importers.browser_profiles import find_browser_histories, list_access_problems
from berrypick.importers.history_import import import_history


def _import_with_progress(home: Home, paths: Iterable[Path]) -> None:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Reading", total=None)

        def update_progress(stage: str, done: int, total: int) -> None:
            if not progress.disable:
                progress.update(task, description=stage, completed=done, total=total + 1)

        try:
            report = import_history(home, paths, update_progress)
        except BerrypickError as error:
            # The message may contain an untrusted file name or content from an archive.
            raise BerrypickError(escape_control_characters(str(error))) from error
    click.echo("\n".join(report.format_lines()))


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--browsers", is_flag=True, help="The searches in every browser profile found.")
def command(paths: tuple[Path, ...], browsers: bool) -> None:
    """Add history: a search log, a browser profile or Google Takeout (.zip, .tgz or unpacked)."""
    if not paths and not browsers:
        raise click.UsageError("Name a file or directory, or use --browsers.")
    histories = find_browser_histories() if browsers else {}
    for problem in list_access_problems() if browsers else ():
        click.echo(problem, err=True)
    if browsers and not histories:
        raise BerrypickError("No browser history was found. Name the profile's directory instead.")
    for name in histories.values():
        click.echo(f"Reading {name}", err=True)
    home = Home.get_default()
    if daemon_process.is_daemon_alive(home):
        lower_process_priority()
    _import_with_progress(home, [*paths, *histories])
