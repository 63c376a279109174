"""Every watch as one array in time order, for the channel model.

Reading 100,000 rows takes about 100 ms, so the watches are packed into one blob for each period.
"""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from berrypick.durations import DAY
from berrypick.store.database import Connection

# `channel` is `derived_channels.n`. `seconds` is the media time played, or NaN if unknown.
WATCH_DTYPE = np.dtype([("at", "<f8"), ("channel", "<i4"), ("seconds", "<f4")])
WatchSeries = NDArray[np.void]

_PERIOD_SECONDS = 4 * DAY


def upsert_watches(db: Connection, watches: Iterable[tuple[float, int, float | None]]) -> None:
    """Insert each (at, channel, seconds), or replace the watch with the same `at` and channel."""
    for period, period_watches in groupby(watches, lambda watch: watch[0] // _PERIOD_SECONDS):
        row = db.execute(
            "select watches from derived_watch_series where period = ?", (period,)
        ).fetchone()
        blob: bytes = row[0] if row else b""
        for watch in period_watches:
            blob = _upsert_record(blob, *watch)
        db.execute("insert or replace into derived_watch_series values (?, ?)", (period, blob))


def _upsert_record(blob: bytes, at: float, channel: int, seconds: float | None) -> bytes:
    watches = np.frombuffer(blob, WATCH_DTYPE)
    index = int(watches["at"].searchsorted(at, "right"))
    is_update = index > 0 and watches.item(index - 1)[:2] == (at, channel)
    record = np.array((at, channel, np.nan if seconds is None else seconds), WATCH_DTYPE).tobytes()
    size = WATCH_DTYPE.itemsize
    return blob[: (index - is_update) * size] + record + blob[index * size :]


def read_watch_series(db: Connection, before: float) -> WatchSeries:
    """Return the watches that started before `before` (Unix time), oldest first."""
    rows = db.execute(
        "select watches from derived_watch_series where period <= ? order by period",
        (before // _PERIOD_SECONDS,),
    )
    watches = np.frombuffer(b"".join([blob for (blob,) in rows]), WATCH_DTYPE)
    return watches[: bisect_left(watches["at"], before)]
