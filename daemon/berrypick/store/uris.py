"""Builds the URIs through which SQLite opens a file in a given mode."""

import os
from pathlib import PurePath
from typing import Literal
from urllib.parse import quote


def build_database_uri(absolute_path: PurePath, mode: Literal["ro", "rw"]) -> str:
    """Return a URI with an empty authority.

    `Path.as_uri` would put the server of a UNC path there, which SQLite rejects.
    """
    path = quote(os.fsencode(absolute_path.as_posix()), safe="/:")
    return f"file:///{path.removeprefix('/')}?mode={mode}"
