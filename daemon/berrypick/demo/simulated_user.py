"""A simulated browser user that sends the extension's events and applies the advice."""

from random import Random

from berrypick.engine import Engine
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import (
    ListRead,
    ListShown,
    PageOpened,
    PageViewed,
    Result,
    Signal,
    Status,
    Surface,
    VisitAttended,
    VisitOpened,
)
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.video import Played, Video
from berrypick.tasks.model import VIDEO_SITE

_LATE_ADVICE_PROBABILITY = 0.06


class SimulatedUser:
    """`page` is the id of the current page view, and `now` is the simulated Unix time."""

    def __init__(self, engine: Engine, random: Random) -> None:
        self.engine, self.random = engine, random
        self.now = 0.0
        self.page = ""

    def _advance_clock(self, min_seconds: float, max_seconds: float) -> float:
        seconds = round(self.random.uniform(min_seconds, max_seconds), 1)
        self.now += seconds
        return seconds

    def open_page(self, site: str, query: str | None = None, surface: Surface = "search") -> None:
        self._advance_clock(3, 15)
        source = self.page if surface == "watch" else None
        self.page = create_stable_id(self.now, self.now)
        self.engine.record_event(
            PageOpened(
                at=self.now, page=self.page, site=site, query=query, surface=surface, source=source
            )
        )

    def read_list(
        self, results: list[Result], *signals: Signal, status: Status = "results"
    ) -> list[Result]:
        """Send `results` to the engine, and return them in display order."""
        event = ListRead(
            at=self.now, page=self.page, status=status, results=results, signals=list(signals)
        )
        advice = self.engine.record_event(event)[-1]
        order = [result.rank for result in results]
        if isinstance(advice, Advice) and (advice.order != order or advice.teams):
            is_late = self.random.random() < _LATE_ADVICE_PROBABILITY
            order = order if is_late else advice.order
            self.engine.record_event(
                ListShown(
                    at=self.now,
                    page=self.page,
                    order=order,
                    outcome="offered" if is_late else "applied",
                )
            )
        return [results[rank - 1] for rank in order]

    def view_results(self, shown: list[Result], seconds: float) -> None:
        attended = self._advance_clock(seconds / 2, seconds * 1.5)
        self.engine.record_event(
            PageViewed(
                at=self.now,
                page=self.page,
                attended=attended,
                scroll_depth=min(1, len(shown) / 10),
                cards_passed=len(shown),
                seen={result.rank: round(attended / len(shown), 1) for result in shown},
            )
        )

    def open_result(self, result: Result, min_seconds: float = 0, max_seconds: float = 0) -> None:
        self._advance_clock(1, 4)
        visit = create_stable_id(self.now, result.url)
        self.engine.record_event(
            VisitOpened(
                at=self.now,
                page=self.page,
                visit=visit,
                url=result.url,
                rank=result.rank,
                title=result.title,
            )
        )
        if seconds := self._advance_clock(min_seconds, max_seconds):
            self.engine.record_event(
                VisitAttended(at=self.now, page=self.page, visit=visit, seconds=seconds, left=True)
            )

    def watch_video(self, card: Result, video: Video) -> None:
        self.open_result(card)
        self.open_page(VIDEO_SITE, surface="watch")
        duration = video.duration or 0
        seconds = self._advance_clock(duration * 0.5, duration)
        self.engine.record_event(
            Played(
                at=self.now,
                page=self.page,
                play=self.page,
                video=video,
                title=card.title,
                media_seconds=seconds,
                seconds=seconds,
            )
        )
