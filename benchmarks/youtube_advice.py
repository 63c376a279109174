"""The engine's time for a list of 20 cards, by intent, with years of simulated viewing stored.

python -m benchmarks.youtube_advice [WATCHES]
"""

import random
import sys
import time
from statistics import quantiles

from berrypick.durations import DAY
from berrypick.protocol.capture import ListRead
from berrypick.store import log
from berrypick.store.database import open_database
from tests.support import Searcher
from tests.youtube.catalogue import CLIPS, Clip
from tests.youtube.viewer import Viewer

_WORDS = sorted({word for clip in CLIPS.values() for word in clip.title.lower().split()})
_YEARS = 5


class TimedSearcher(Searcher):
    def __init__(self, db):
        super().__init__(db)
        self.times = {}

    def send_events(self, *events):
        for event in events:
            started = time.process_time()
            logged = self.engine.handle_event(event)
            duration_ms = 1000 * (time.process_time() - started)
            if isinstance(event, ListRead):
                self.times.setdefault(logged[-1].intent, []).append(duration_ms)
            log.append_events(self.db, logged)
            self.engine.task_cache.evict_oldest()


def main(watches):
    rng = random.Random(5)

    def generate_clips(count, channels=3000):
        return [
            Clip(" ".join(rng.sample(_WORDS, 8)), f"Channel {int(channels * rng.random() ** 4)}")
            for _ in range(count)
        ]

    searcher = TimedSearcher(open_database(None))
    viewer = Viewer(searcher)
    viewer.import_watches(generate_clips(watches), first=365 * _YEARS, step=365 * _YEARS / watches)
    for _ in range(60):
        usual, other = (
            generate_clips(3, channels=1),
            [c._replace(channel=c.title[:9]) for c in generate_clips(3)],
        )
        for chosen in (usual, other):
            viewer.end_task(DAY / 4).open_page("home", [chosen[0], *generate_clips(19)])
            for clip, following in zip(chosen, [*chosen[1:], *generate_clips(1)], strict=True):
                viewer.watch_clip(clip, [following, *generate_clips(19)])
        (target,) = generate_clips(1)
        viewer.end_task().search(target.title, [*generate_clips(19), target]).watch_clip(
            target, generate_clips(20)
        )
    print(f"{watches} watches over {_YEARS} years; CPU ms for a list of 20 cards")
    for intent, times in searcher.times.items():
        cuts = quantiles(times, n=20)
        print(f"{intent:12} n={len(times):<4} p50 {cuts[9]:.1f}  p95 {cuts[18]:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30_000)
