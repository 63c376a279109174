"""Decides whether there is enough new data to retrain the user model."""

from contextlib import suppress
from pathlib import Path

from berrypick.config.home import write_private_file
from berrypick.intent.parameters import USER_TRAINING
from berrypick.intent.query.model import get_model_version
from berrypick.intent.user_model import load_user_parameters
from berrypick.store.database import Connection
from berrypick.store.intent import count_training_updates

_TIMESTAMP_FILE_NAME = "intent-trained"


def mark_trained(models_directory: Path, trained_until: float) -> None:
    models_directory.mkdir(mode=0o700, exist_ok=True)
    content = f"{get_model_version()} {trained_until!r}"
    write_private_file(models_directory / _TIMESTAMP_FILE_NAME, content.encode())


def is_model_outdated(models_directory: Path) -> bool:
    parameters = load_user_parameters(models_directory)
    return parameters is not None and parameters.is_outdated


def is_training_due(db: Connection, models_directory: Path) -> bool:
    if is_model_outdated(models_directory):
        return True
    since = 0.0
    with suppress(OSError, ValueError):
        version, timestamp = (models_directory / _TIMESTAMP_FILE_NAME).read_bytes().split()
        # Under another query model, the whole history counts as new.
        if version.decode() == get_model_version():
            since = float(timestamp)
    correction_count, task_count = count_training_updates(db, since, USER_TRAINING.min_new_tasks)
    return (
        correction_count >= USER_TRAINING.min_new_corrections
        or task_count >= USER_TRAINING.min_new_tasks
    )
