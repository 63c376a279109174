from pathlib import Path

import click
import msgspec

from berrypick.errors import BerrypickError
from berrypick.intent.query import model as query_model
from berrypick.intent.query.features import FEATURE_COUNT, FORM_FEATURE_COUNT
from berrypick.tasks.boundary import model as boundary_model
from berrypick.text.word_vectors import load_word_vectors

_OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _write_weights(path: Path, weights: msgspec.Struct) -> None:
    path.write_bytes(msgspec.json.encode(weights) + b"\n")
    click.echo(f"Wrote {path}")


@click.command()
@click.option("--out", type=_OUTPUT_FILE, help="Write the query model here.")
@click.option("--boundary-out", type=_OUTPUT_FILE, help="Write the task-boundary model here.")
def command(out: Path | None, boundary_out: Path | None) -> None:
    """Rebuild the query and task-boundary models from their corpora.

    With either option, only the named files are written, and the shipped weights are unchanged.
    """
    if not load_word_vectors():
        raise BerrypickError("The word vectors are missing. Run `berrypick model install`.")
    # Imported late, so that listing the commands does not load scikit-learn.
    from berrypick.intent.query.training import CORPUS_FILE, read_examples, train_query_model
    from berrypick.tasks.boundary.training import train_boundary_model

    if not (out or boundary_out):
        out, boundary_out = query_model.WEIGHTS_FILE, boundary_model.WEIGHTS_FILE
    examples = read_examples(CORPUS_FILE)
    if out:
        full, auc = train_query_model(examples, FEATURE_COUNT)
        form_only, _ = train_query_model(examples, FORM_FEATURE_COUNT)
        click.echo(f"Trained on {len(examples):,} queries; AUC {auc:.3f} on held-out subjects.")
        _write_weights(out, query_model.QueryModelWeights(full, form_only))
    if boundary_out:
        weights, f1 = train_boundary_model([example.query for example in examples])
        click.echo(f"Trained on simulated pairs; boundary F1 {f1:.3f} on held-out domains.")
        _write_weights(boundary_out, weights)
