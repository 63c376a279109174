"""Restores a backup, through the daemon if one is running."""

from pathlib import Path
from typing import NamedTuple

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.store.rebuild import truncate_wal
from berrypick.store.restore import commit_restore, stage_restore

_COMMIT_TIMEOUT_SECONDS = 3600


class RestoreReport(NamedTuple):
    """`previous_path` is the backup of the replaced database, or None if there was none."""

    event_count: int
    previous_path: Path | None

    def format_lines(self) -> list[str]:
        lines = [f"Restored {self.event_count:,} events."]
        if self.previous_path:
            lines.append(f"The history that was replaced is kept in {self.previous_path}")
        return lines


def restore_backup(home: Home, backup_path: Path) -> RestoreReport:
    """Replace the history with that in `backup_path`. A failure leaves the history unchanged."""
    if home.database_path.exists() and backup_path.samefile(home.database_path):
        raise BerrypickError(f"{backup_path} is the database in use. Name a backup.")
    with stage_restore(home, backup_path) as event_count:
        if endpoint := daemon_process.find_running_daemon(home):
            reply = daemon_process.send_control_request(
                endpoint, "restore", timeout=_COMMIT_TIMEOUT_SECONDS
            )
            previous_path: Path | None = Path(reply["previous_path"])
        else:
            with daemon_process.acquire_daemon_lock(home):
                previous_path = commit_restore(home, is_open=False)
    truncate_wal(home.database_path)
    return RestoreReport(event_count, previous_path)
