import json
import shlex

import click

from berrypick.cli._common import resolve_database_path
from berrypick.store.read_only import open_snapshot
from berrypick.store.saved_queries import build_datasette_metadata


@click.command()
def command() -> None:
    """Print Datasette metadata for the log, with saved queries."""
    path = resolve_database_path(None)
    with open_snapshot(path) as db:
        click.echo(json.dumps(build_datasette_metadata(db, path.stem), indent=2))
    serve = shlex.join(["datasette", str(path), "--metadata", "metadata.json"])
    click.echo(f"Save this as metadata.json, then run: {serve}", err=True)
