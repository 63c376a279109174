"""Counts the simulated studies with unequal tasks whose report names an effect."""

import tempfile
from pathlib import Path

import click

from tests.study.simulation import find_reported_effects

DESIGNS = {
    "within, 6 participants, 2 tasks": {"participant_count": 6},
    "within, 12 participants, 4 tasks": {"participant_count": 12, "task_count": 4},
    "within, 24 participants, 4 tasks": {"participant_count": 24, "task_count": 4},
    "within, 12 participants, 4 tasks, schedule 1, dropouts": {
        "participant_count": 12,
        "task_count": 4,
        "schedule_version": 1,
        "dropout_rate": 0.1,
    },
    "between, 24 participants, 4 tasks": {
        "participant_count": 24,
        "task_count": 4,
        "design": "between",
    },
}


@click.command(help=__doc__)
@click.option("--studies", default=200)
@click.option("--effect", default=1.0, help="The planted effect, in points of a 5-point rating.")
def main(studies, effect):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "merged.db")
        for name, design in DESIGNS.items():
            null_count = planted_count = 0
            for seed in range(studies):
                null_count += bool(find_reported_effects(path, seed, **design))
                found = find_reported_effects(path, seed, effect=effect, **design)
                planted_count += "“Answer: rating” is higher under adaptive" in found
            print(
                f"{name}: {null_count / studies:.1%} name an effect where there is none, "
                f"{planted_count / studies:.1%} find the planted one",
                flush=True,
            )


main()
