"""Moves a corrupt database to the backups, and replaces it with its readable events."""

import time

from berrypick.config.home import Home
from berrypick.store.read_only import passes_integrity_check
from berrypick.store.salvage import salvage_database


def recover_database(home: Home) -> str:
    """Salvage the database and return a message for the user. No daemon may have it open."""
    if home.enrolment_file.exists() and not passes_integrity_check(home.study.database_path):
        home = home.study
    backup_path = home.backups_directory / f"damaged-{time.strftime('%Y%m%d-%H%M%S')}.db"
    event_count = salvage_database(home.database_path, backup_path)
    return (
        f"The database was damaged. {event_count:,} events were saved into a new one, and the "
        f"old file is {backup_path}. If history is missing, restore a backup or "
        "try SQLite's `.recover` on it."
    )
