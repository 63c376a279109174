"""Installs text models into the model cache. This is the only Python code that goes online."""

import hashlib
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from berrypick.errors import BerrypickError
from berrypick.text.model_files import TextModel, get_model_cache_directory, get_model_directory

_MAX_METADATA_TIMEOUT_SECONDS = 300


def _has_digest(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def is_model_intact(model: TextModel) -> bool:
    """Return True if every file of `model` is in the cache with its pinned digest."""
    directory = get_model_directory(model)
    return all(_has_digest(directory / name, sha256) for name, sha256 in model.sha256.items())


def _download_file(model: TextModel, name: str, staging_directory: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub
    from huggingface_hub import constants

    # A very large HF_HUB_ETAG_TIMEOUT overflows the socket timeout, and overrides `etag_timeout`.
    constants.HF_HUB_ETAG_TIMEOUT = min(
        constants.HF_HUB_ETAG_TIMEOUT, _MAX_METADATA_TIMEOUT_SECONDS
    )
    try:
        huggingface_hub.hf_hub_download(
            model.repository,
            name,
            revision=model.revision,
            local_dir=staging_directory,
            token=False,
        )
    # Its HTTP and Xet backends raise exceptions that have no common base class.
    except Exception as error:
        cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".")
        raise BerrypickError(f"Could not download {model.repository}: {cause}.") from error
    if not _has_digest(staging_directory / name, model.sha256[name]):
        raise BerrypickError(f"The downloaded {name} of {model.repository} has the wrong SHA-256.")


def _copy_file(
    model: TextModel, name: str, source_directory: Path, staging_directory: Path
) -> None:
    for path in source_directory.rglob(Path(name).name):
        if _has_digest(path, model.sha256[name]):
            (staging_directory / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(path, staging_directory / name)
            return
    raise BerrypickError(
        f"{source_directory} has no {name} of {model.repository} at revision {model.revision}."
    )


def install_model(model: TextModel, source_directory: Path | None = None) -> None:
    """Download `model`, or copy it from anywhere below `source_directory`.

    The cache changes only after every file has been verified.
    """
    cache_directory = get_model_cache_directory()
    cache_directory.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial-", dir=cache_directory) as staging:
        for name in model.sha256:
            if source_directory:
                _copy_file(model, name, source_directory, Path(staging))
            else:
                _download_file(model, name, Path(staging))
        for name in model.sha256:
            destination = get_model_directory(model) / name
            destination.parent.mkdir(parents=True, exist_ok=True)
            Path(staging, name).replace(destination)
