import click

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.store.rebuild import rebuild_database


@click.command()
def command() -> None:
    """Recreate every derived table and index from the event log."""
    home = Home.get_default()
    events = rebuild_database(home)
    daemon_process.reload_daemon(home)
    click.echo(f"Rebuilt from {events:,} events.")
