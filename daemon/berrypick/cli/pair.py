"""`berrypick pair`"""

import click

from berrypick import daemon_process
from berrypick.config.home import Home


@click.command()
def command() -> None:
    """Print a code that pairs a sandboxed browser, such as a Snap or a Flatpak."""
    pairing = daemon_process.send_control_request(
        daemon_process.start_daemon(Home.get_default()), "pair"
    )
    click.echo(f"{pairing['code']}\n")
    click.echo(f"Type it into Berrypick's toolbar popup within {pairing['minutes']} minutes.")
    click.echo("Such a browser cannot start the daemon: `berrypick autostart on` does so at login.")
