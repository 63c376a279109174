from itertools import chain
from pathlib import Path
from statistics import fmean

import click
import msgspec


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write here, and leave the shipped model as it is.",
)
def command(file: Path, out: Path | None) -> None:
    """Rebuild the channel model from the watch histories in FILE."""
    # Imported late, so that listing the commands does not load scikit-learn.
    from berrypick.personalization.channels import training
    from berrypick.personalization.channels.trees import TREES_FILE

    people = list(map(training.extract_session_starts, training.read_histories(file)))
    trees = training.fit_trees(chain(*people))
    (out or TREES_FILE).write_bytes(msgspec.json.encode(trees) + b"\n")
    click.echo(f"Wrote {out or TREES_FILE}, fitted to {sum(map(len, people)):,} session starts.")

    def print_hit_rates(label: str, rates: list[float]) -> None:
        by_person = ", ".join(f"{rate:.3f}" for rate in rates)
        click.echo(f"hit@10 {label}: {fmean(rates):.3f} (by person: {by_person})")

    print_hit_rates("as fitted", [training.measure_hit_rate(trees, starts) for starts in people])
    if len(people) > 1:
        held_out_rates = [
            training.measure_hit_rate(
                training.fit_trees(chain(*people[:i], *people[i + 1 :])), starts
            )
            for i, starts in enumerate(people)
        ]
        print_hit_rates("with each person held out", held_out_rates)
