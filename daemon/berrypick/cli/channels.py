import json
import math
import time
from contextlib import closing
from datetime import datetime

import click

from berrypick.cli._common import escape_control_characters, resolve_database_path
from berrypick.store.database import open_database

_MAX_TIME = 2**33


def _validate_times(
    _context: click.Context, _option: click.Parameter, times: tuple[float, ...]
) -> tuple[float, ...]:
    if any(math.isnan(at) for at in times):
        raise click.BadParameter("nan is not a Unix time")
    return times


@click.command()
@click.option(
    "--at",
    "times",
    type=click.FloatRange(0, _MAX_TIME),
    multiple=True,
    callback=_validate_times,
    metavar="UNIX_TIME",
    help="Predict for this time, from earlier watches only. Can be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line for each time.")
def command(times: tuple[float, ...], as_json: bool) -> None:
    """List the YouTube channels that you are likeliest to watch."""
    # Imported late, so that listing the commands does not load numpy.
    from berrypick.personalization.channels.prediction import predict_channels

    with closing(open_database(resolve_database_path(None))) as db:
        for at in times or [time.time()]:
            predictions = predict_channels(db, at)
            if as_json:
                names = [prediction.channel.name for prediction in predictions]
                click.echo(json.dumps({"at": at, "channels": names}))
                continue
            if times:
                click.echo(f"At {datetime.fromtimestamp(at):%Y-%m-%d %H:%M}:")
            if not predictions:
                click.echo("No watches yet. `berrypick import` adds them from Google Takeout.")
            for rank, prediction in enumerate(predictions[:10], 1):
                name, days = prediction.channel.name, prediction.day_count
                click.echo(
                    f"{rank:2}  {escape_control_characters(name)}"
                    f" (watched on {days} day{'s' * (days > 1)})"
                )
