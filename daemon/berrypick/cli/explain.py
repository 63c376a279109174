from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import groupby

import click
import msgspec

from berrypick.cli._common import escape_control_characters, resolve_database_path
from berrypick.errors import BerrypickError
from berrypick.intent.berry_picking import COLUMNS
from berrypick.intent.fusion import SOURCES, USER_SPECIFIC_SOURCES
from berrypick.protocol.advice import Advice
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import INTENTS
from berrypick.store.database import open_database
from berrypick.store.explanations import find_page, get_page_decisions
from berrypick.tasks.model import Page
from berrypick.tasks.task_cache import TaskCache


def _format_heading(page: Page) -> Iterator[str]:
    opened = page.opened
    subject = f'"{page.query}"' if page.query else f"The {opened.surface} page"
    yield f"{subject} on {opened.site}, {datetime.fromtimestamp(opened.at):%Y-%m-%d %H:%M}"
    yield f"Page {page.id}, task {page.task.id}, thread {page.task.thread}"


def _format_verdicts(verdicts: list[Verdict]) -> Iterator[str]:
    last = verdicts[-1]
    probabilities = ", ".join(f"{intent} {last.p[intent]:.0%}" for intent in INTENTS)
    yield f"Verdict: {last.intent} ({'as you corrected it' if last.corrected else probabilities})"
    intent_sequence = [intent for intent, _ in groupby(verdict.intent for verdict in verdicts)]
    if len(intent_sequence) > 1:
        yield f"Revised: {' -> '.join(intent_sequence)}"
    yield f"Uncertainty {last.uncertainty:.2f}, conflict {last.conflict:.2f}, model {last.model}"
    yield ""
    if not last.observers:
        yield "No observer had anything to go on."
        return
    yield f"{'Observer':<38}" + "".join(f"{name:>12}" for name in (*INTENTS, "uncertain"))
    for name, masses in last.observers.items():
        label = SOURCES[name].label if name in SOURCES else name
        yield f"{label:<38}" + "".join(f"{mass:>12.2f}" for mass in masses)
    if (
        last.observers.keys() & USER_SPECIFIC_SOURCES
        and last.observers.keys() - USER_SPECIFIC_SOURCES
    ):
        yield "Your own history and corrections outrank the other observers."
    if features := dict(zip(COLUMNS, last.berry_picking, strict=False)):
        yield ""
        yield "Berry Picking: " + ", ".join(f"{k} {v:g}" for k, v in features.items() if v)


def _format_advice(page: Page, advice: Advice) -> Iterator[str]:
    new_ranks = dict(zip(advice.order, sorted(advice.order), strict=True))
    for move in advice.moves:
        result = page.results.get(move.rank)
        name = (result.title or result.url) if result else ""
        yield f"{move.rank} -> {new_ranks.get(move.rank, move.rank)}  {name}"
        yield f"    {move.reason}"
        if shares := sorted(move.shares.items(), key=lambda item: -item[1]):
            yield "    " + ", ".join(f"{observer} {share:.0%}" for observer, share in shares)
    for offer in advice.offers:
        yield f"Offered  {offer.title or offer.url}"
        yield f"    {offer.reason}"


def _format_explanation(page: Page, verdicts: list[Verdict], advice: list[Advice]) -> Iterator[str]:
    yield from (*_format_heading(page), "", *_format_verdicts(verdicts), "")
    advice_lines = [line for entry in advice for line in _format_advice(page, entry)]
    yield from advice_lines or [
        "Nothing was moved." if advice else "No advice was given for this page."
    ]


@click.command()
@click.argument("selector", metavar="[PAGE | TASK | QUERY]", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print every verdict and advice as stored.")
def command(selector: tuple[str, ...], as_json: bool) -> None:
    """Say why the latest search, or a given one, was classified and reordered as it was."""
    text = " ".join(selector)
    with closing(open_database(resolve_database_path(None))) as db:
        page_id = find_page(db, text or None)
        page = TaskCache(db).get_page(page_id) if page_id else None
        if page is None:
            not_found_message = f'No page, task or query matches "{text}".'
            raise BerrypickError(
                not_found_message if text else "Nothing has been searched for yet."
            )
        decisions = get_page_decisions(db, page.id)
    verdicts = [decision for decision in decisions if isinstance(decision, Verdict)]
    advice = [decision for decision in decisions if isinstance(decision, Advice)]
    if as_json:
        click.echo(
            msgspec.json.encode({"page": page.opened, "verdicts": verdicts, "advice": advice})
        )
        return
    # Advice that the user asked for covers the whole page, and replaces what came before it.
    current_advice = advice[max((i for i, entry in enumerate(advice) if entry.asked), default=0) :]
    for line in _format_explanation(page, verdicts, current_advice):
        click.echo(escape_control_characters(line))
