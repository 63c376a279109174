"""`berrypick package`"""

from pathlib import Path

import click

from berrypick.install.archives import write_archives


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="dist",
    show_default=True,
    help="The output directory.",
)
def command(out: Path) -> None:
    """Write the extension's archives for the Chrome, Edge and Firefox stores."""
    for path in write_archives(out):
        click.echo(path)
