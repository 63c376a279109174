import webbrowser

import click

from berrypick import client, daemon_process
from berrypick.config.home import Home
from berrypick.protocol.requests import GetDashboardLink

browser_option = click.option(
    "--browser/--no-browser", default=True, help="Open the default browser, or only print a link."
)


def show_dashboard(home: Home, browser: bool) -> None:
    with client.connect(home) as daemon:
        # Each link is single-use, so the browser and the terminal get one each.
        browser_link, printed_link = (daemon.send_request(GetDashboardLink()) for _ in range(2))
    click.echo(f"This link opens the dashboard once, within five minutes:\n{printed_link}")
    if browser:
        webbrowser.open(browser_link)


@click.command()
@browser_option
def command(browser: bool) -> None:
    """Open the dashboard, starting the daemon if need be."""
    home = Home.get_default()
    daemon_process.start_daemon(home)
    show_dashboard(home, browser)
