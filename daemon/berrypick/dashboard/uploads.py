"""Streams uploaded files into the transfer directory, which exists only while a job runs."""

import asyncio
import re
import shutil
from pathlib import Path

from aiohttp import BodyPartReader, web

from berrypick.errors import BerrypickError

MAX_UPLOAD_GIGABYTES = 10
MAX_UPLOAD_FILES = 100
_CHUNK_BYTES = 256 * 1024
_MAX_NAME_LENGTH = 60


def _validate_size(request: web.Request, directory: Path) -> None:
    """Check the declared length, beyond which aiohttp reads nothing."""
    byte_count = request.content_length
    if byte_count is None or request.content_type != "multipart/form-data":
        raise BerrypickError("An upload must be multipart/form-data with a Content-Length.")
    if "Content-Encoding" in request.headers:
        raise BerrypickError("An upload must not have a Content-Encoding.")
    if byte_count > MAX_UPLOAD_GIGABYTES * 10**9:
        raise BerrypickError(
            f"That is too large. An upload may have at most {MAX_UPLOAD_GIGABYTES} GB."
        )
    if byte_count > shutil.disk_usage(directory).free:
        raise BerrypickError(f"The disk has no room for the {byte_count:,} bytes of that upload.")


async def _save_part(part: BodyPartReader, directory: Path) -> Path:
    # The end of the name is kept, since the suffix selects the reader and errors quote the name.
    name = re.sub(r"[^\w.-]", "_", part.filename or "")[-_MAX_NAME_LENGTH:].strip(".")
    directory.mkdir()
    path = directory / (name or "upload")
    with path.open("xb") as file:
        while chunk := await part.read_chunk(_CHUNK_BYTES):
            await asyncio.to_thread(file.write, chunk)
    return path


async def save_uploads(request: web.Request, directory: Path) -> list[Path]:
    """Save each file of `request` in its own subdirectory of `directory`, and return the paths."""
    _validate_size(request, directory)
    paths: list[Path] = []
    try:
        async for part in await request.multipart():
            if isinstance(part, BodyPartReader) and part.filename:
                if len(paths) == MAX_UPLOAD_FILES:
                    raise BerrypickError(f"Choose at most {MAX_UPLOAD_FILES} files at a time.")
                paths.append(await _save_part(part, directory / str(len(paths))))
    except ValueError as error:
        raise BerrypickError("The upload was incomplete. Try again.") from error
    if not paths:
        raise BerrypickError("Choose a file first.")
    return paths
