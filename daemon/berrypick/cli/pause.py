import time

import click

from berrypick import daemon_process
from berrypick.cli._common import parse_duration
from berrypick.config.home import Home
from berrypick.config.sites import load_site_rules
from berrypick.errors import BerrypickError
from berrypick.protocol.fields import MAX_TIMESTAMP
from berrypick.protocol.settings import Settings
from berrypick.tasks.model import VIDEO_SITE


def _parse_site_id(home: Home, text: str) -> str:
    enabled_ids = (endpoint.site_id for endpoint in home.load_settings().search_endpoints)
    site_ids = sorted({VIDEO_SITE, *(site.id for site in load_site_rules(home)), *enabled_ids})
    if (site := text.strip().lower()) not in site_ids:
        raise BerrypickError(
            f"{text!r} is none of {', '.join(site_ids)}. For another host, use `berrypick exclude`."
        )
    return site


def _compute_end_time(duration: str | None) -> float:
    """Return the Unix time at which a pause of `duration` ends. None means indefinitely."""
    if duration is None:
        return MAX_TIMESTAMP
    if not (seconds := parse_duration(duration)):
        raise BerrypickError(f"{duration!r} is not a length of time, such as 30m, 2h or 7d.")
    return min(time.time() + seconds, MAX_TIMESTAMP)


def _describe_pause(settings: Settings) -> str:
    if settings.paused_until >= MAX_TIMESTAMP:
        return "Paused until `berrypick pause --resume`."
    if settings.paused_until > time.time():
        return time.strftime("Paused until %Y-%m-%d %H:%M.", time.localtime(settings.paused_until))
    if settings.paused_sites:
        return f"Paused on {', '.join(settings.paused_sites)}."
    return "Not paused."


@click.command()
@click.argument("duration", required=False)
@click.option("--site", metavar="ID", help="Only this search site, until it is resumed.")
@click.option("--resume", is_flag=True, help="End every pause, or that of one --site.")
def command(duration: str | None, site: str | None, resume: bool) -> None:
    """Stop recording and advising, for a DURATION such as 30m or until resumed."""
    if duration and (site or resume):
        raise click.UsageError("A duration goes with neither --site nor --resume.")
    home = Home.get_default()
    if site is not None:
        paused, selected = set(home.load_settings().paused_sites), {_parse_site_id(home, site)}
        sites = paused - selected if resume else paused | selected
        settings = home.update_settings(paused_sites=sorted(sites))
    elif resume:
        settings = home.update_settings(paused_until=0, paused_sites=[])
    else:
        settings = home.update_settings(paused_until=_compute_end_time(duration))
    daemon_process.reload_daemon(home)
    click.echo(_describe_pause(settings))
