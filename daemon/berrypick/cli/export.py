import sys
from pathlib import Path
from typing import get_args

import click

from berrypick.cli._common import database_option, resolve_database_path
from berrypick.exporters.export import ExportFormat, export_database, export_log_to_stream


@click.command()
@click.option(
    "--format",
    "output_format",
    type=click.Choice(get_args(ExportFormat), case_sensitive=False),
    default="jsonl",
    show_default=True,
    help="One file a view, or the search log that `import` and `replay` read.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(allow_dash=True),
    help="A directory. For the search log, also a .jsonl or .jsonl.gz file, or - for stdout.",
)
@database_option
def command(output_format: ExportFormat, out: str, database: Path | None) -> None:
    """Write the history out as CSV, Parquet or a search log."""
    if out != "-":
        for path in export_database(resolve_database_path(database), output_format, Path(out)):
            click.echo(path)
    elif output_format == "jsonl":
        export_log_to_stream(resolve_database_path(database), sys.stdout.buffer)
    else:
        raise click.UsageError(f"--format {output_format} needs a directory for --out, not '-'.")
