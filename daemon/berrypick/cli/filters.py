"""`berrypick filters`"""

from pathlib import Path

import click

from berrypick.cli._common import escape_control_characters, resolve_database_path
from berrypick.config.home import Home, write_private_file
from berrypick.errors import BerrypickError
from berrypick.filter_lists.exporting import export_filter_list
from berrypick.filter_lists.importing import MAX_LIST_BYTES, import_filter_list, remove_filter_list
from berrypick.store.erasure_scope import format_count
from berrypick.store.filter_lists import summarize_filter_lists
from berrypick.store.read_only import open_snapshot


def _format_counts(name: str, rule_count: int, unsupported_count: int) -> str:
    unsupported = format_count(unsupported_count, "unsupported line")
    return f"{name}: {format_count(rule_count, 'rule')}, {unsupported}"


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Import and export uBlacklist lists, which hide or raise results."""
    if context.invoked_subcommand is None:
        context.invoke(print_lists)


@command.command("list")
def print_lists() -> None:
    """Show the imported lists."""
    with open_snapshot(resolve_database_path(None)) as db:
        summaries = summarize_filter_lists(db)
    for summary in summaries:
        click.echo(_format_counts(summary.name, summary.rule_count, summary.unsupported_count))
    if not summaries:
        click.echo("No lists. Add one with `berrypick filters import FILE`.", err=True)


@command.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--name", help="The list's name. The default is FILE's name without its suffix.")
def import_list(file: Path, name: str | None) -> None:
    """Import FILE. It replaces any list with the same name."""
    if file.stat().st_size > MAX_LIST_BYTES:
        raise BerrypickError(f"{file} is over {MAX_LIST_BYTES >> 20} MiB. Split it into several.")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise BerrypickError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    rules = import_filter_list(Home.get_default(), name or file.stem, text)
    unsupported = [rule for rule in rules if rule.error]
    for rule in unsupported:
        message = f"Line {rule.line}: {rule.error}: {rule.text}"
        click.echo(escape_control_characters(message), err=True)
    counts = _format_counts(name or file.stem, len(rules) - len(unsupported), len(unsupported))
    click.echo(f"Imported {counts}.")


@command.command("export")
@click.argument("name", required=False)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def export_list(name: str | None, out: Path | None) -> None:
    """Print your site preferences as a uBlacklist list, or the imported list NAME."""
    with open_snapshot(resolve_database_path(None)) as db:
        content = export_filter_list(db, name).encode()
    if out is None:
        click.echo(content, nl=False)
    elif out.exists():
        raise BerrypickError(f"{out} exists already. Choose another name.")
    else:
        write_private_file(out, content)


@command.command("remove")
@click.argument("name")
def remove_list(name: str) -> None:
    """Remove the list NAME with all its rules."""
    remove_filter_list(Home.get_default(), name)
    click.echo(f"Removed {name}.")
