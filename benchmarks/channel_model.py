"""CPU time of one channel prediction from a database file, with simulated viewing stored.

python -m benchmarks.channel_model [WATCHES]
"""

import sys
import time
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

import numpy as np

from berrypick.personalization.channels.prediction import predict_channels
from berrypick.protocol.video import Video, Watched
from berrypick.store.database import open_database, open_transaction
from berrypick.store.projections import project_event
from tests.support import NEW_YEAR


def measure_milliseconds(function, count):
    times = []
    for _ in range(count):
        started = time.process_time()
        function()
        times.append(1000 * (time.process_time() - started))
    cuts = quantiles(times, n=20)
    return cuts[9], cuts[18]


def main(watch_count):
    rng = np.random.default_rng(0)
    # Sessions of about 14 watches. The top 100 of 20,000 channels have a third of the watches.
    gaps = rng.exponential(np.where(rng.random(watch_count) < 0.07, 20_000, 180))
    times = NEW_YEAR + np.cumsum(gaps)
    channels = (20_000 * rng.random(watch_count) ** 5).astype(int)
    with TemporaryDirectory() as directory:
        db = open_database(Path(directory, "berrypick.db"))
        with open_transaction(db):
            for n, (at, channel) in enumerate(zip(times.tolist(), channels, strict=True)):
                video = Video(id=f"v{n}", channel=f"c{channel}", channel_id=f"UC{channel}")
                project_event(db, Watched(at=at, play=video.id, video=video), n)
        median, p95 = measure_milliseconds(lambda: predict_channels(db, times[-1] + 9000), 200)
        query = "select started_at, video from derived_plays where watched"
        scan, _ = measure_milliseconds(lambda: db.execute(query).fetchall(), 5)
        db.close()
    print(f"{watch_count} watches; CPU ms for a prediction: p50 {median:.2f}, p95 {p95:.2f}")
    print(f"That is {median / scan:.2f} of the {scan:.1f} ms that reading them as rows takes.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
