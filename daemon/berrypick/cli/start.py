from contextlib import suppress

import click

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.unpack import refresh_extensions


@click.command()
def command() -> None:
    """Start the daemon in the background, unless it runs already."""
    home = Home.get_default()
    # An invalid rules file must not prevent the daemon from starting. `doctor` reports it.
    with suppress(BerrypickError):
        refresh_extensions(home)
    endpoint = daemon_process.start_daemon(home)
    click.echo(f"Running on {daemon_process.LOOPBACK}:{endpoint.port}, as process {endpoint.pid}.")
