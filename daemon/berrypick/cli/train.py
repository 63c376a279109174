import os
from contextlib import closing

import click

from berrypick import daemon_process
from berrypick.cli._common import lower_process_priority
from berrypick.config.home import Home
from berrypick.config.logging_config import configure_logging
from berrypick.store.database import open_database


@click.command()
@click.option("--background", is_flag=True, help="Run at low priority, and print nothing.")
def command(background: bool) -> None:
    """Learn from your corrections and finished tasks. The daemon does this when it is due."""
    if background:
        configure_logging()
        os.environ["OMP_NUM_THREADS"] = "1"
        lower_process_priority()
    # Imported here, so that `--help` does not wait for scikit-learn.
    from berrypick.intent.training import refit_outdated_model, train_user_model

    home = Home.get_default().create()
    with closing(open_database(home.database_path)) as db:
        was_refitted = refit_outdated_model(db, home.models_directory)
        outcome = train_user_model(db, home.models_directory)
    if was_refitted or outcome.replaced:
        daemon_process.reload_daemon(home)
    if background:
        return
    if was_refitted:
        click.echo("Your model was refitted for the current query model.")
    if outcome.new_loss is None:
        click.echo(f"Too few new tasks to test a model on, of {outcome.tasks:,} in all.")
        return
    click.echo(
        f"Loss on the latest {outcome.later:,} of {outcome.tasks:,} tasks: "
        f"{outcome.current_loss:.3f} for the current model, {outcome.new_loss:.3f} for a new one."
    )
    click.echo("The new model is now in use." if outcome.replaced else "The current model stays.")
