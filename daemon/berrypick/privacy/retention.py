"""Determines which history has expired under the `retention_days` setting."""

from berrypick.config.home import Home
from berrypick.durations import DAY
from berrypick.store.erasure import has_history_before
from berrypick.store.erasure_scope import ForgetScope
from berrypick.store.read_only import open_snapshot


def find_expired_scope(home: Home, retention_days: int, now: float) -> ForgetScope | None:
    """Return the scope of the history that has expired at `now` (Unix time), or None if none has.

    The cutoff is rounded down to midnight UTC, so the log is rewritten at most once a day.
    """
    cutoff = (now // DAY - retention_days) * DAY
    with open_snapshot(home.database_path) as db:
        return ForgetScope(until=cutoff) if has_history_before(db, cutoff) else None
