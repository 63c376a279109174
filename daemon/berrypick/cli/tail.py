import time
from contextlib import suppress

import click
import msgspec
from websockets.exceptions import ConnectionClosed

from berrypick import client
from berrypick.cli._common import escape_control_characters
from berrypick.errors import BerrypickError
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListRead, PageOpened
from berrypick.protocol.decisions import Placed, Verdict
from berrypick.protocol.fields import Event
from berrypick.protocol.messages import Followed, Problem


def _summarize_event(event: Event) -> str:
    match event:
        case PageOpened():
            return f"{event.site} {event.surface} {event.query or ''}"
        case ListRead():
            return f"{event.status}: {len(event.results)} {' '.join(event.signals)}"
        case Placed():
            return f"task {event.task}, thread {event.thread}"
        case Verdict():
            probabilities = ", ".join(f"{intent} {p:.2f}" for intent, p in event.p.items())
            return f"{event.intent} ({probabilities}; uncertainty {event.uncertainty:.2f})"
        case Advice():
            return f"order {event.order}, {len(event.moves)} moved, {len(event.offers)} offered"
    fields = msgspec.to_builtins(event)
    return " ".join(f"{k}={v}" for k, v in fields.items() if k not in ("type", "at", "seq", "page"))


def _format_lines(followed: Followed) -> list[str]:
    timestamp = time.strftime("%H:%M:%S", time.localtime(followed.event.at))
    prefixes = [f"{timestamp} {followed.milliseconds:6.2f} ms", *[""] * len(followed.decisions)]
    return [
        f"{prefix:18}  {event.__struct_config__.tag!s:10} {_summarize_event(event)}".rstrip()
        for prefix, event in zip(prefixes, [followed.event, *followed.decisions], strict=True)
    ]


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object an event.")
def command(as_json: bool) -> None:
    """Print each event as it arrives, with what the engine decided and how long that took."""
    with suppress(KeyboardInterrupt), client.connect(follow=True) as daemon:
        click.echo("Following the daemon. Ctrl-C ends.", err=True)
        while True:
            try:
                message = daemon.receive(timeout=None)
            except ConnectionClosed:
                raise BerrypickError("The daemon stopped.") from None
            if isinstance(message, Followed):
                for line in (
                    [msgspec.json.encode(message).decode()] if as_json else _format_lines(message)
                ):
                    click.echo(escape_control_characters(line))
            elif isinstance(message, Problem):
                click.echo(escape_control_characters(message.message), err=True)
