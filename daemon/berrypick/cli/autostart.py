"""`berrypick autostart`"""

import click

from berrypick.config.home import Home
from berrypick.install import autostart


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]), required=False)
def command(state: str | None) -> None:
    """Start the daemon at login, or stop doing so. Alone, say which it is."""
    home = Home.get_default()
    if state == "on":
        autostart.enable_autostart(home)
    elif state == "off":
        autostart.disable_autostart(home)
    enabled = autostart.is_enabled(home)
    click.echo(f"Autostart is on: {autostart.get_entry_path()}" if enabled else "Autostart is off.")
