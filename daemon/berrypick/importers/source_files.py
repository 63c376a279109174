"""Lists the importable files in a directory or an archive, and opens them as streams."""

import gzip
import io
import shutil
import tarfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zipfile import BadZipFile, ZipFile

from berrypick.errors import BerrypickError

MAX_RECORD_BYTES = 4 * 1024 * 1024
# Takeout's HTML files begin with a long style sheet.
_HEAD_BYTES = 512 * 1024
_HISTORY_FILE_NAMES = ("History", "places.sqlite")
_SUFFIXES = (".json", ".jsonl", ".html", ".htm", ".csv")
_TAR_SUFFIXES = (".tgz", ".tar.gz", ".tar")
MAX_TAR_CANDIDATE_BYTES = 8 * 2**30
_MAX_TAR_MEMBERS = 1_000_000

# `ExitStack.enter_context`, which keeps an archive open while its members are in use.
_EnterContext = Callable[[Any], Any]


class MeteredReader(io.RawIOBase):
    """Reports bytes read to `on_read`, and rejects a record over `MAX_RECORD_BYTES`."""

    def __init__(self, file: IO[bytes], on_read: Callable[[int], None]) -> None:
        self._file, self._on_read = file, on_read
        self._bytes_since_record = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._bytes_since_record > MAX_RECORD_BYTES:
            raise ValueError(f"a record is longer than {MAX_RECORD_BYTES:,} bytes")
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._bytes_since_record += len(data)
        self._on_read(len(data))
        return len(data)

    def mark_record_boundary(self) -> None:
        self._bytes_since_record = 0


@dataclass(frozen=True)
class SourceFile:
    """An input file. `path` is None for a member of an archive.

    `is_explicit` is true if the user named the file, so that an unknown format is an error.
    """

    name: str
    size: int
    modified_at: float
    opener: Callable[[], IO[bytes]]
    path: Path | None = None
    is_explicit: bool = False

    @property
    def suffix(self) -> str:
        return _get_suffix(self.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as file:
                is_gzip = self.name.lower().endswith(".gz")
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzip else file
        except UnicodeDecodeError as error:
            raise BerrypickError(f"{self.name} is not UTF-8 text. Save it as UTF-8.") from error
        except (BadZipFile, gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise BerrypickError(f"{self.name} is damaged or incomplete: {error}") from error
        except (ValueError, RuntimeError, OSError) as error:
            raise BerrypickError(f"{self.name}: {error}") from error

    def read_head(self) -> bytes:
        with self.open() as file:
            return file.read(_HEAD_BYTES)


def _get_suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _has_importable_name(name: str) -> bool:
    is_resource_fork = name.rpartition("/")[2].startswith("._")
    return not is_resource_fork and _get_suffix(name) in _SUFFIXES


def _create_source_file(path: Path, is_explicit: bool) -> SourceFile:
    if not path.is_file():
        raise BerrypickError(f"{path} is not a regular file. Save it to one first.")
    status = path.stat()
    return SourceFile(
        str(path), status.st_size, status.st_mtime, lambda: path.open("rb"), path, is_explicit
    )


def _list_zip_members(path: Path, enter_context: _EnterContext) -> Iterator[SourceFile]:
    try:
        archive: ZipFile = enter_context(ZipFile(path))
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise BerrypickError(f"{path} is damaged or incomplete: {error}") from error
    for member in archive.infolist():
        if _has_importable_name(member.filename):
            modified_at = time.mktime((*member.date_time, 0, 0, -1))
            name = f"{path}: {member.filename}"
            yield SourceFile(name, member.file_size, modified_at, partial(archive.open, member))


def _copy_tar_candidates(path: Path, spool: ZipFile) -> list[tarfile.TarInfo]:
    """Copy the members with importable names to `spool`, named by their index in the result."""
    members: list[tarfile.TarInfo] = []
    byte_count = 0
    with tarfile.open(path) as archive:
        for number, member in enumerate(archive, 1):
            is_candidate = member.isfile() and _has_importable_name(member.name)
            byte_count += member.size * is_candidate
            if byte_count > MAX_TAR_CANDIDATE_BYTES or number > _MAX_TAR_MEMBERS:
                raise BerrypickError(
                    f"{path} has over {MAX_TAR_CANDIDATE_BYTES >> 30} GiB of JSON, HTML and CSV, "
                    f"or over {_MAX_TAR_MEMBERS:,} files. Unpack it, and import the directory."
                )
            if is_candidate and (source := archive.extractfile(member)):
                with spool.open(str(len(members)), "w", force_zip64=True) as target:
                    shutil.copyfileobj(source, target)
                members.append(member)
        # The checksum of a compressed archive is verified at its end.
        cast(IO[bytes], archive.fileobj).seek(0, io.SEEK_END)
    return members


def _list_tar_members(path: Path, enter_context: _EnterContext) -> Iterator[SourceFile]:
    """A compressed tar has no random access, so it is read once, into an unnamed file."""
    spool = enter_context(ZipFile(enter_context(TemporaryFile()), "w"))  # noqa: SIM115
    try:
        members = _copy_tar_candidates(path, spool)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BerrypickError(f"{path} is damaged or incomplete, or is no tar archive.") from error
    for index, member in enumerate(members):
        name = f"{path}: {member.name}"
        yield SourceFile(name, member.size, member.mtime, partial(spool.open, str(index)))


def _list_archive_members(path: Path, enter_context: _EnterContext) -> Iterator[SourceFile]:
    list_members = _list_zip_members if path.suffix.lower() == ".zip" else _list_tar_members
    return list_members(path, enter_context)


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".zip", *_TAR_SUFFIXES))


def find_source_files(path: Path, enter_context: _EnterContext) -> Iterator[SourceFile]:
    """Yield every candidate file under `path`, whatever its stem: Takeout translates names."""
    if not path.is_dir():
        yield from (
            _list_archive_members(path, enter_context)
            if _is_archive(path)
            else [_create_source_file(path, is_explicit=True)]
        )
    elif histories := find_history_files(path):
        yield from (_create_source_file(history, is_explicit=True) for history in histories)
    else:
        for child in sorted(filter(Path.is_file, path.rglob("*"))):
            if _is_archive(child) and child.parent == path:
                yield from _list_archive_members(child, enter_context)
            elif _has_importable_name(child.name):
                yield _create_source_file(child, is_explicit=False)


def find_history_files(directory: Path) -> list[Path]:
    """Return the history databases in `directory` and in its immediate subdirectories."""
    patterns = [f"{prefix}{name}" for prefix in ("", "*/") for name in _HISTORY_FILE_NAMES]
    paths = (path for pattern in patterns for path in directory.glob(pattern) if path.is_file())
    return sorted(paths)
