import signal
from collections.abc import Iterator
from contextlib import contextmanager

import click
import msgspec

from berrypick import daemon_process
from berrypick.cli._common import escape_control_characters, parse_time_option
from berrypick.config.home import Home
from berrypick.durations import HOUR
from berrypick.errors import BerrypickError
from berrypick.privacy.forget import ForgetOperation, preview_forget
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope, format_count

_TIMEOUT_SECONDS = HOUR


@contextmanager
def _ignore_interrupts() -> Iterator[None]:
    def report_interrupt(*_: object) -> None:
        click.echo("\nThe erasure can no longer be cancelled. Waiting for it to finish.", err=True)

    previous_handler = signal.signal(signal.SIGINT, report_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)


def _erase_scope(home: Home, scope: ForgetScope) -> DeletionSummary:
    try:
        endpoint = daemon_process.find_running_daemon(home)
        operation = None if endpoint else ForgetOperation(home, scope)
    except KeyboardInterrupt:
        raise BerrypickError("Interrupted. Nothing was erased.") from None
    with _ignore_interrupts():
        if endpoint:
            return msgspec.convert(
                daemon_process.send_control_request(endpoint, "forget", scope, _TIMEOUT_SECONDS),
                DeletionSummary,
            )
        assert operation
        # With no daemon, they are what a killed job left.
        home.delete_transfers()
        operation.clean_backups()
        summary = operation.replace_logs()
        # A browser may have started the daemon meanwhile.
        daemon_process.reload_daemon(home)
        operation.checkpoint_logs()
        return summary


def _parse_cutoff(
    context: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> float | None:
    if len(values) > 1:
        raise click.BadParameter("give it once: one command erases one span of time")
    return parse_time_option(context, option, values[0] if values else None)


def _print_details(summary: DeletionSummary) -> None:
    for note in summary.notes:
        click.echo(escape_control_characters(note))
    if summary.substring_matches:
        click.echo(
            f"Not included: {format_count(summary.substring_matches, 'record')} with the text only "
            "inside longer words. To erase those too, add --inside-words."
        )
        _print_queries(summary.substring_queries)


def _print_queries(queries: list[str]) -> None:
    for query in queries:
        click.echo(f"  {escape_control_characters(query)}")


@click.command()
@click.option("--match", "texts", metavar="TEXT", multiple=True, help="What has these words.")
@click.option("--inside-words", is_flag=True, help="Match TEXT inside longer words too.")
@click.option(
    "--site",
    "sites",
    metavar="SITE",
    multiple=True,
    help="A host and its subdomains, or a search site's id.",
)
@click.option("--task", "tasks", metavar="ID", multiple=True, help="An id from the `tasks` view.")
@click.option(
    "--since",
    metavar="TIME",
    multiple=True,
    callback=_parse_cutoff,
    help="From a date, or from 30min, 2h, 7d, 6months or 1y ago.",
)
@click.option(
    "--before",
    "until",
    metavar="TIME",
    multiple=True,
    callback=_parse_cutoff,
    help="Up to such a time.",
)
@click.option("--everything", is_flag=True, help="All history. Settings stay.")
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def command(dry_run: bool, yes: bool, **options: object) -> None:
    """Erase history from every file in the home, after showing what will go.

    --match, --site and --task can be repeated: what matches any of the values is erased.
    """
    home, scope = Home.get_default(), msgspec.convert(options, ForgetScope)
    if dry_run or not yes:
        summary = preview_forget(home, scope)
        click.echo(f"This would erase {summary}.")
        _print_queries(summary.queries)
        _print_details(summary)
        if dry_run:
            return
        question = (
            "Erase it for good?" if summary else "Apply it to what browsers have yet to send?"
        )
        click.confirm(question, abort=True)
    summary = _erase_scope(home, scope)
    click.echo(f"Erased {summary}.")
    if yes:
        _print_details(summary)
    click.echo("Your browser's own history and the files you exported are as they were.")
