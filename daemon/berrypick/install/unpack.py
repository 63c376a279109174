"""Keeps the home's unpacked extensions up to date with the package and the user's site rules."""

import zlib
from contextlib import suppress
from pathlib import Path

import berrypick
from berrypick.config.home import Home

_VERSION_PART_LIMIT = 2**16


def _get_stamp_path(home: Home) -> Path:
    return home.get_extension_path("stamp")


def _compute_stamp(home: Home) -> str:
    rules = b"".join(path.read_bytes() for path in sorted(home.sites_directory.glob("*.json")))
    # An upgrade from git need not change the version.
    installed_at = Path(berrypick.__file__).stat().st_mtime_ns
    return f"{berrypick.__version__} {installed_at} {zlib.crc32(rules)}"


def _sync_directory(contents: dict[str, bytes], directory: Path) -> None:
    """Update `directory` in place to `contents`: a browser unloads a missing extension."""
    content_by_path = {directory / name: content for name, content in contents.items()}
    for path, content in content_by_path.items():
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    for path in list(directory.rglob("*")):
        if path.is_file() and path not in content_by_path:
            path.unlink()


def unpack_extensions(home: Home) -> None:
    # Imported late: the native host loads this module on every call, but rarely unpacks.
    from filelock import FileLock

    from berrypick.config.sites import load_site_rules
    from berrypick.install.extension_files import build_extension
    from berrypick.install.manifest import FAMILIES

    sites = load_site_rules(home.create())
    with FileLock(home.get_extension_path("lock")):
        for family in FAMILIES:
            extension = build_extension(family, sites)
            # A browser discards its cached service worker only when the version changes.
            checksum = zlib.crc32(b"".join(extension.get_contents().values()))
            extension.manifest["version"] += f".{checksum % _VERSION_PART_LIMIT}"
            _sync_directory(extension.get_contents(), home.get_extension_path(family))
        _get_stamp_path(home).write_text(_compute_stamp(home))


def refresh_extensions(home: Home) -> None:
    """Unpack again after an upgrade, or a change in the user's site rules."""
    stamp_path = _get_stamp_path(home)
    if stamp_path.exists() and stamp_path.read_text() != _compute_stamp(home):
        unpack_extensions(home)


def get_pairing_marker_path(home: Home) -> Path:
    return home.get_extension_path("greeted")


def mark_paired(home: Home) -> None:
    """Create the marker file that tells `browse` that a new extension has paired."""
    with suppress(FileNotFoundError):
        get_pairing_marker_path(home).touch()
