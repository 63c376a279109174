from pathlib import Path

import click

from berrypick.config.home import Home
from berrypick.store.rebuild import create_backup
from berrypick.store.restore import choose_backup_path


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def command(file: Path | None) -> None:
    """Copy the database, even while it is in use: to FILE, or to the home's backups directory."""
    home = Home.get_default()
    path = (
        file if file and not file.is_dir() else choose_backup_path(file or home.backups_directory)
    )
    create_backup(home, path)
    click.echo(path)
    if not path.resolve().is_relative_to(home.backups_directory.resolve()):
        click.echo("`berrypick forget` will not reach this copy.", err=True)
