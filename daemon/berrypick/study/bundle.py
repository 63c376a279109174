"""The bundle format: JSON Lines, gzipped, then encrypted to the researcher's key with age.

The first line is a `BundleHeader`. Each other line is `["table", [row, ...]]`, with a row's values
in the column order of `store.bundle_tables`. Rows of an earlier format lack the last columns.
"""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import pyrage
from msgspec import Meta, Raw, Struct
from pyrage import x25519

from berrypick.errors import BerrypickError
from berrypick.protocol.fields import Count, Id, Name, Seconds
from berrypick.store.bundle_tables import APPENDED_COLUMNS, TABLES

FORMAT_VERSION = max(APPENDED_COLUMNS)
MAX_BUNDLE_BYTES = 64 * 1024 * 1024
MAX_UNCOMPRESSED_BYTES = 8 * MAX_BUNDLE_BYTES
_MAX_LINE_BYTES = 16 * 1024 * 1024
_ROWS_PER_LINE = 100
_AGE_PREFIXES = (b"age-encryption.org/", b"-----BEGIN AGE")
_CORRUPTION_ERRORS = (
    msgspec.DecodeError,
    UnicodeError,
    RecursionError,
    gzip.BadGzipFile,
    EOFError,
    zlib.error,
)

Chunk = tuple[str, list[tuple[Any, ...]]]
_Names = Annotated[list[Name], Meta(max_length=100)]


class _VersionHeader(Struct):
    format: int


class BundleHeader(_VersionHeader, kw_only=True):
    """`bundle` is a sequence number per participant, so ordering does not depend on clocks.

    `collect` is None in format 1.
    """

    participant: Id
    bundle: Annotated[int, Meta(ge=1, le=10**9)]
    study: Name
    title: Name
    study_version: Name
    study_digest: Name
    text: Name
    design: Literal["between", "within"]
    all_conditions: _Names
    conditions: _Names
    berrypick: Name
    model: Name
    site_rules: Annotated[dict[Name, Name], Meta(max_length=100)]
    consented_at: Seconds
    ended_at: Seconds
    withdrawn: bool
    exported_at: Seconds
    paused_seconds: Seconds
    left_out: Count
    clock_jumps: Count
    collect: _Names | None = None


_decode_line = msgspec.json.Decoder(tuple[str, Raw]).decode


@cache
def _create_row_decoder(name: str, format_version: int) -> Callable[[Raw], list[tuple[Any, ...]]]:
    later_columns = {
        column
        for version, tables in APPENDED_COLUMNS.items()
        if version > format_version
        for column in tables.get(name, ())
    }
    types = [kind for column, kind in TABLES[name].columns.items() if column not in later_columns]
    return msgspec.json.Decoder(list[tuple[*types]]).decode  # type: ignore[valid-type]


def encrypt_bundle(
    header: BundleHeader, tables: Iterable[tuple[str, Iterator[Any]]], public_key: str
) -> bytes:
    compressed = io.BytesIO()
    with gzip.GzipFile(fileobj=compressed, mode="wb", compresslevel=6, mtime=0) as file:
        file.write(msgspec.json.encode(header) + b"\n")
        for name, rows in tables:
            while chunk := list(islice(rows, _ROWS_PER_LINE)):
                file.write(msgspec.json.encode((name, chunk)) + b"\n")
        uncompressed_bytes = file.tell()
    ciphertext: bytes = pyrage.encrypt(
        compressed.getvalue(), [x25519.Recipient.from_str(public_key)]
    )
    if len(ciphertext) > MAX_BUNDLE_BYTES or uncompressed_bytes > MAX_UNCOMPRESSED_BYTES:
        raise BerrypickError("The bundle would be too large to merge. Leave out some searches.")
    return ciphertext


def read_key(path: Path) -> x25519.Identity:
    with path.open("rb") as file:
        match = re.search(rb"AGE-SECRET-KEY-1\w+", file.read(10_000))
    try:
        return x25519.Identity.from_str(match[0].decode() if match else "")
    except pyrage.IdentityError:
        raise BerrypickError(f"{path} holds no age secret key. Give the study.key.") from None


def _decrypt_file(path: Path, key: x25519.Identity) -> bytes:
    if not path.is_file():
        raise BerrypickError("there is no such file")
    if path.stat().st_size > MAX_BUNDLE_BYTES:
        raise BerrypickError(f"it is over the limit of {MAX_BUNDLE_BYTES >> 20} MiB")
    ciphertext = path.read_bytes()
    if not ciphertext.startswith(_AGE_PREFIXES):
        raise BerrypickError("it is not a bundle")
    try:
        compressed: bytes = pyrage.decrypt(ciphertext, [key])
    except (pyrage.DecryptError, OSError) as error:
        is_wrong_key = "No matching keys" in str(error)
        cause = "it was encrypted to another key" if is_wrong_key else f"it is damaged: {error}"
        raise BerrypickError(cause) from error
    return compressed


def _decompress_lines(compressed: bytes) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=io.BytesIO(compressed)) as file:
        while line := file.readline(_MAX_LINE_BYTES + 1):
            if len(line) > _MAX_LINE_BYTES or file.tell() > MAX_UNCOMPRESSED_BYTES:
                raise BerrypickError("it unpacks to more than the limit")
            yield line


def _decode_bundle(compressed: bytes) -> Iterator[Any]:
    try:
        lines = _decompress_lines(compressed)
        header_line = next(lines, b"")
        format_version = msgspec.json.decode(header_line, type=_VersionHeader).format
        if not 1 <= format_version <= FORMAT_VERSION:
            raise BerrypickError("a newer Berrypick wrote it, so upgrade")
        yield msgspec.json.decode(header_line, type=BundleHeader)
        for name, rows in map(_decode_line, lines):
            if name not in TABLES:
                raise msgspec.ValidationError("it has an unknown table")
            yield name, _create_row_decoder(name, format_version)(rows)
    except _CORRUPTION_ERRORS as error:
        raise BerrypickError(f"it is damaged: {error}") from error


def decrypt_bundle(path: Path, key: x25519.Identity) -> tuple[BundleHeader, Iterator[Chunk]]:
    """Decrypt the bundle at `path`, and return its header and an iterator of (table, rows).

    Both this call and the iterator raise `BerrypickError` with the reason for rejecting the file.
    """
    parts = _decode_bundle(_decrypt_file(path, key))
    return next(parts), parts
