import click

from berrypick import daemon_process
from berrypick.config.home import Home


@click.command()
def command() -> None:
    """Stop the daemon. A paired browser starts it again at its next search."""
    click.echo("Stopped." if daemon_process.stop_daemon(Home.get_default()) else "Not running.")
