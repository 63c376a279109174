from pathlib import Path

import click
import msgspec

from berrypick.search_log.format import Session, read_sessions
from berrypick.search_log.replay import ReplayResult, replay_sessions


def _encode_row(session: Session, interaction_index: int, result: ReplayResult) -> bytes:
    positions = {rank: i for i, rank in enumerate(sorted(result.advice.order), 1)}
    row = {
        "id": session.id,
        "n": interaction_index,
        "task": result.page.task.id,
        "thread": result.page.task.thread,
        "intent": result.verdict.intent,
        "p": result.verdict.p,
        "order": [positions[rank] for rank in result.advice.order],
        "related": [entry.url for entry in result.card.entries] if result.card else [],
    }
    return msgspec.json.encode(row) + b"\n"


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Run a search log through the engine in a throw-away store, and print its verdicts."""
    output_by_index: dict[int, bytes] = {}
    next_index = 0
    for index, session, results in replay_sessions(read_sessions(file, Session), with_cards=True):
        output_by_index[index] = b"".join(
            _encode_row(session, interaction_index, result)
            for interaction_index, result in enumerate(results)
        )
        while next_index in output_by_index:
            click.echo(output_by_index.pop(next_index), nl=False)
            next_index += 1
