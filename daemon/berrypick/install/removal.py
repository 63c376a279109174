"""Removes Berrypick's registrations and data."""

import shutil
from pathlib import Path

from berrypick import daemon_process
from berrypick.config.file_access import retry_while_in_use
from berrypick.config.home import Home
from berrypick.install import autostart
from berrypick.install.launch import get_profiles_directory
from berrypick.install.launcher import get_launchers_directory
from berrypick.install.registration import unregister_native_host
from berrypick.install.snap import find_snap_directories

# Listed explicitly, since BERRYPICK_HOME may also contain unrelated files.
_DATA_FILE_PATTERNS = (
    *("berrypick.db*", "daemon.json", "daemon.lock", "daemon.log*", "settings.json", "stopped"),
    "backlog-rules.json*",
    *("drafts", "drafts.lock", "transfers"),
    # The temporary files of a killed `write_private_file`.
    *(".backlog-rules.json.*", ".daemon.json.*", ".settings.json.*"),
)


def _remove_path(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        retry_while_in_use(lambda: shutil.rmtree(path))
    else:
        retry_while_in_use(lambda: path.unlink(missing_ok=True))


def disconnect_browsers(home: Home) -> None:
    """Unregister the host, disable autostart, withdraw consent and stop the daemon."""
    unregister_native_host(home)
    autostart.disable_autostart(home)
    if home.settings_file.exists():
        # An extension that is still installed receives this setting, and stops recording.
        home.update_settings(consented=False)
        daemon_process.reload_daemon(home)
    daemon_process.stop_daemon(home)
    _remove_path(get_launchers_directory(home))
    _remove_path(home.get_extension_path("chromium").parent)
    for directory in find_snap_directories(home):
        _remove_path(directory / "extension")


def delete_data(home: Home) -> list[str]:
    """Delete Berrypick's files from `home`. Return the names of the entries that remain."""
    files = [path for pattern in _DATA_FILE_PATTERNS for path in home.root.glob(pattern)]
    for path in (
        *files,
        home.models_directory,
        home.sites_directory,
        home.backups_directory,
        home.study.root,
        get_profiles_directory(home),
        *find_snap_directories(home),
    ):
        _remove_path(path)
    remaining_names = sorted(path.name for path in home.root.glob("*"))
    if not remaining_names:
        _remove_path(home.root)
    return remaining_names
