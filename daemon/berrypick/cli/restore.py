from pathlib import Path

import click

from berrypick.cli._common import confirm_action
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.privacy.restore import restore_backup


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def command(file: Path, yes: bool) -> None:
    """Replace the history with the backup FILE, and keep a backup of what it replaces."""
    if not confirm_action(f"Replace the history with {file}?", yes, "restored"):
        raise BerrypickError("Nothing was restored.")
    click.echo("\n".join(restore_backup(Home.get_default(), file).format_lines()))
