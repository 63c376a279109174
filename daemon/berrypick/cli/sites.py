"""`berrypick sites`"""

from pathlib import Path

import click

from berrypick import daemon_process
from berrypick.config.home import Home, write_private_file
from berrypick.config.sites import load_site_rules, read_site_rules
from berrypick.errors import BerrypickError
from berrypick.install.unpack import refresh_extensions
from berrypick.protocol.sites import remove_site_endpoints

_RELOAD_NOTICE = "An open browser applies this change after 30 seconds of inactivity."


def _find_user_rule_files(home: Home) -> dict[str, Path]:
    return {path.stem: path for path in home.sites_directory.glob("*.json")}


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the search sites that are read, or add your own."""
    if context.invoked_subcommand is None:
        context.invoke(list_sites)


@command.command("list")
def list_sites() -> None:
    """List the sites."""
    home = Home.get_default()
    user_rule_files = _find_user_rule_files(home)
    for site in load_site_rules(home):
        others = f" and {len(site.matches) - 1} more" if len(site.matches) > 1 else ""
        user_label = " (yours)" if site.id in user_rule_files else ""
        click.echo(f"{site.id:<12} {site.name:<16} {site.matches[0]}{others}{user_label}")
    for endpoint in home.load_settings().search_endpoints:
        url = f"{endpoint.origin}{endpoint.path}?{endpoint.parameter}="
        click.echo(f"{endpoint.site_id:<29} {url} (enabled in the popup)")


@command.command("add")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def add_site(file: Path) -> None:
    """Add a site from a rules file. It replaces any site with the same id."""
    home, site = Home.get_default().create(), read_site_rules(file)
    home.sites_directory.mkdir(exist_ok=True)
    write_private_file(home.sites_directory / f"{site.id}.json", file.read_bytes())
    refresh_extensions(home)
    click.echo(f"Added {site.name}. {_RELOAD_NOTICE}")


@command.command("remove")
@click.argument("site_id", metavar="ID")
def remove_site(site_id: str) -> None:
    """Remove a site that you added, or enabled in the popup."""
    home = Home.get_default()
    endpoints = home.load_settings().search_endpoints
    if len(retained := remove_site_endpoints(endpoints, site_id)) < len(endpoints):
        home.update_settings(search_endpoints=retained)
        daemon_process.reload_daemon(home)
        click.echo(f"Removed {site_id}. Its history is kept.")
        return
    if not (path := _find_user_rule_files(home).get(site_id)):
        raise BerrypickError(
            f"You added no site {site_id!r}. To leave a built-in one alone, pause it in the popup."
        )
    path.unlink()
    refresh_extensions(home)
    click.echo(f"Removed {site_id}. {_RELOAD_NOTICE}")
