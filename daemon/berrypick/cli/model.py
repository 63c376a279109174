"""`berrypick model`"""

from pathlib import Path

import click

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.text_models import install_model, is_model_intact
from berrypick.text.model_files import TEXT_MODELS, get_model_cache_directory


def install_missing_models(source_directory: Path | None = None) -> None:
    """Install each missing or corrupt model, and restart a running daemon so that it loads them.

    Raises BerrypickError after trying every model, if any failed.
    """
    missing_models = [model for model in TEXT_MODELS if not is_model_intact(model)]
    errors = []
    for model in missing_models:
        action = "Copying" if source_directory else "Downloading"
        click.echo(
            f"{action} {model.repository} from {source_directory or 'Hugging Face'}"
            f" ({model.megabytes} MB): {model.purpose}."
        )
        try:
            install_model(model, source_directory)
        except BerrypickError as error:
            errors.append(str(error))
    home = Home.get_default()
    if len(errors) < len(missing_models) and daemon_process.find_running_daemon(home):
        daemon_process.stop_daemon(home)
        daemon_process.start_daemon(home)
    if errors:
        raise BerrypickError("\n".join(errors))


@click.group()
def command() -> None:
    """Manage the text models."""


@command.command("install")
@click.option(
    "--from",
    "source_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Copy the models from this directory, without going online.",
)
def run_install(source_directory: Path | None) -> None:
    """Download the text models at their pinned revisions, unless they are installed."""
    install_missing_models(source_directory)
    click.echo(f"The text models are in {get_model_cache_directory()}")
