import click

from berrypick import daemon_process
from berrypick.cli._common import escape_control_characters
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.privacy.exclusions import parse_excluded_site
from berrypick.text.terms import casefold_text


def _update_entries(current: tuple[str, ...], requested: list[str], remove: bool) -> list[str]:
    """Return `current` with the `requested` entries added, or removed if `remove` is set."""
    if not remove:
        return list(dict.fromkeys([*current, *requested]))
    if missing := set(requested) - set(map(casefold_text, current)):
        raise BerrypickError(
            f"{min(missing)!r} is not excluded. `berrypick exclude` lists what is."
        )
    return [entry for entry in current if casefold_text(entry) not in requested]


@click.command()
@click.option(
    "--site",
    "sites",
    metavar="SITE",
    multiple=True,
    help="A host and its subdomains, or a site id such as youtube.",
)
@click.option(
    "--word", "words", metavar="TEXT", multiple=True, help="A word or phrase, and its inflections."
)
@click.option("--remove", is_flag=True, help="Record these again.")
def command(sites: tuple[str, ...], words: tuple[str, ...], remove: bool) -> None:
    """Never record a site or a word from now on. With no option, list the exclusions."""
    home = Home.get_default()
    settings = home.load_settings()
    if not all(map(casefold_text, words)):
        raise BerrypickError("An excluded word cannot be empty.")
    if sites or words:
        hosts = [
            site if site in settings.excluded_hosts else parse_excluded_site(site, home)
            for site in sites
        ]
        settings = home.update_settings(
            excluded_hosts=_update_entries(settings.excluded_hosts, hosts, remove),
            excluded_words=_update_entries(
                settings.excluded_words, list(map(casefold_text, words)), remove
            ),
        )
        daemon_process.reload_daemon(home)
    for label, entries in (("Sites", settings.excluded_hosts), ("Words", settings.excluded_words)):
        click.echo(escape_control_characters(f"{label}: {', '.join(entries) or 'none'}"))
    if (sites or words) and not remove:
        click.echo("What was recorded before stays until `berrypick forget`.")
