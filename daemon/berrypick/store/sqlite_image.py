"""Reads another process's SQLite database into memory, with no lock and no temporary copy.

A running browser locks its history, and keeps part of it in a WAL or a rollback journal. The files
are read into an in-memory VFS, where SQLite recovers them as it would after a crash.

The `sqlite3` module has no VFS interface, and its alternatives are unsafe. A copy on disk outlives
a killed process. `immutable=1` ignores the WAL and returns uncommitted pages. A read-only
connection without locks cannot roll back a journal, and deletes the browser's WAL if it is empty.
"""

# ruff: noqa: N802, N815 (SQLite's method names)

from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import apsw

from berrypick.errors import BerrypickError

# SQLite allocates less than 2 GiB at once.
MAX_IMAGE_BYTES = 2_000_000_000
_SUFFIXES = ("", "-wal", "-journal")
_MAX_ATTEMPTS = 5
_DATABASE_NAME = "image"


def read_database_image(path: Path) -> bytearray:
    """Return the last committed state of the database at `path`, for `Connection.deserialize`."""
    for _ in range(_MAX_ATTEMPTS):
        versions = _get_file_versions(path)
        if sum(size for size, _ in versions.values()) > MAX_IMAGE_BYTES:
            raise BerrypickError(f"{path} is larger than the limit of {MAX_IMAGE_BYTES:,} bytes.")
        files = {
            _DATABASE_NAME + suffix: _read_file(Path(f"{path}{suffix}")) for suffix in _SUFFIXES
        }
        if _get_file_versions(path) == versions:
            try:
                _recover_database(files)
            except (apsw.Error, UnicodeDecodeError) as error:
                raise BerrypickError(f"{path} cannot be read: {error}.") from error
            return files[_DATABASE_NAME]
    raise BerrypickError(f"{path} keeps changing. Try again, or close the browser first.")


def _get_file_versions(path: Path) -> dict[str, tuple[int, int]]:
    versions = {}
    for suffix in _SUFFIXES:
        with suppress(FileNotFoundError):
            status = Path(f"{path}{suffix}").stat()
            versions[suffix] = (status.st_size, status.st_mtime_ns)
    return versions


def _read_file(path: Path) -> bytearray:
    with suppress(FileNotFoundError), path.open("rb") as file:
        content = bytearray(path.stat().st_size)
        file.readinto(content)
        return content
    return bytearray()


def _recover_database(files: dict[str, bytearray]) -> None:
    """Apply the WAL or the hot journal in `files` to the database in `files`, in place."""
    vfs = _MemoryVfs(files)
    try:
        with closing(apsw.Connection(_DATABASE_NAME, vfs=vfs.name)) as db:
            # Exclusive locking needs no shared memory. Leaving WAL mode runs a checkpoint.
            db.pragma("locking_mode", "exclusive")
            db.pragma("journal_mode", "off")
    finally:
        vfs.unregister()


class _MemoryVfs(apsw.VFS):
    """A file system over `files`, which maps names to contents. An empty file does not exist."""

    def __init__(self, files: dict[str, bytearray]) -> None:
        self.name, self._files = f"berrypick-{id(self)}", files
        # A corrupt journal can specify any database size.
        self._max_file_bytes = 2 * sum(map(len, files.values()))
        super().__init__(self.name, base="")

    def xFullPathname(self, name: str) -> str:
        return name

    def xAccess(self, pathname: str, flags: int) -> bool:
        return bool(self._files.get(pathname))

    def xDelete(self, filename: str, syncdir: bool) -> None:
        self._files.pop(filename, None)

    def xOpen(self, name: str | apsw.URIFilename | None, flags: list[int]) -> Any:
        filename = name.filename() if isinstance(name, apsw.URIFilename) else name
        content = self._files.setdefault(filename, bytearray()) if filename else bytearray()
        return _MemoryFile(content, self._max_file_bytes)


class _MemoryFile:
    def __init__(self, content: bytearray, max_bytes: int) -> None:
        self._content, self._max_bytes = content, max_bytes

    def xRead(self, amount: int, offset: int) -> bytes:
        return bytes(self._content[offset : offset + amount])

    def xWrite(self, data: bytes, offset: int) -> None:
        if (end := offset + len(data)) > self._max_bytes:
            raise apsw.CorruptError("its journal refers to pages that do not exist")
        self._content.extend(bytes(max(0, offset - len(self._content))))
        self._content[offset:end] = data

    def xTruncate(self, size: int) -> None:
        del self._content[size:]

    def xFileSize(self) -> int:
        return len(self._content)

    def _ignore_call(self, *_: object) -> bool:
        """There is one connection and no device, so these operations have no effect."""
        return False

    xLock = xUnlock = xCheckReservedLock = xSync = xFileControl = xClose = _ignore_call
    xSectorSize = xDeviceCharacteristics = _ignore_call
