"""Times `study merge` and `study report`. Every bundle has one simulated participant's searches."""

import resource
import tempfile
import time
from itertools import islice
from pathlib import Path

import click

from benchmarks.histories import SECONDS_PER_SEARCH, SearchGenerator
from benchmarks.interfaces import run_command, time_call
from berrypick.study.bundle import decrypt_bundle, encrypt_bundle, read_key
from tests.study.participants import StudyFixture


@click.command(help=__doc__)
@click.option("--bundles", default=500)
@click.option("--searches", default=1000)
def main(bundles, searches):
    with tempfile.TemporaryDirectory() as temporary_directory:
        lab = StudyFixture(Path(temporary_directory), days=3650)
        participant = lab.enrol_participant(
            now=time.time() - searches * SECONDS_PER_SEARCH - 86_400
        )
        for search_events, interaction_events in islice(
            SearchGenerator(1).generate_searches(participant.now + 1), searches
        ):
            participant.send_events(*search_events, *interaction_events)
        participant.now = time.time()
        print(f"One bundle sealed in {time_call(participant.write_bundle) / 1000:.1f} s")
        header, chunks = decrypt_bundle(participant.home.root / "bundle.age", read_key(lab.key))
        chunks, directory = list(chunks), lab.directory / "bundles"
        directory.mkdir()
        for n in range(bundles):
            header.participant = f"p-{n * 7919 % 10007:010}"
            tables = ((name, iter(rows)) for name, rows in chunks)
            (directory / f"{n}.age").write_bytes(
                encrypt_bundle(header, tables, lab.study.public_key)
            )
        duration_ms = time_call(
            run_command, "study", "merge", directory, "--key", lab.key, "--out", lab.merged
        )
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        size = lab.merged.stat().st_size / 1e9
        print(
            f"Merged in {duration_ms / 1000:.0f} s and at most {memory:.0f} MiB, into {size:.1f} GB"
        )
        print(f"Report in {time_call(run_command, 'study', 'report', lab.merged) / 1000:.0f} s")


main()
