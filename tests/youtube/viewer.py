"""A simulated YouTube user, who sends the events that the extension would."""

from msgspec.structs import replace

from berrypick.durations import DAY
from berrypick.protocol.capture import ListRead, PageOpened, Result, VisitOpened
from berrypick.protocol.ids import create_stable_id
from berrypick.protocol.video import Played, Watched


def create_watch_events(clips, now, first=9, step=2):
    """Return one `Watched` event every `step` days, from `first` days and 5 hours before `now`."""
    times = (now - (first - n * step) * DAY - 5 * 3600 for n in range(len(clips)))
    return [
        Watched(at=at, play=create_stable_id(at, clip.id), video=clip.video, title=clip.title)
        for at, clip in zip(times, clips, strict=True)
    ]


def create_card(rank, clip, **video_fields):
    return Result(
        rank=rank, url=clip.url, title=clip.title, video=replace(clip.card, **video_fields)
    )


class Viewer:
    def __init__(self, searcher):
        self.searcher = searcher
        self.page = None

    def import_watches(self, clips, **when):
        self.searcher.send_events(*create_watch_events(clips, self.searcher.now, **when))

    def open_page(self, surface, clips, query=None, url=None):
        """Open a page that lists `clips`, each a `Clip` or a `Result`."""
        self.searcher.advance_clock(5)
        at = self.searcher.now
        page = create_stable_id(at, surface)
        results = [
            clip
            if isinstance(clip, Result)
            else Result(rank=rank, url=clip.url, title=clip.title, video=clip.card)
            for rank, clip in enumerate(clips, 1)
        ]
        source = self.page and self.page.id
        page_fields = {"surface": surface, "query": query, "url": url, "source": source}
        self.searcher.send_events(
            PageOpened(at=at, page=page, site="youtube", **page_fields),
            ListRead(at=at, page=page, results=results),
        )
        self.page = self.searcher.engine.task_cache.get_page(page)
        return self

    def search(self, query, clips):
        return self.open_page("search", clips, query)

    def watch_clip(self, clip, beside, seconds=120):
        """Click `clip`, list `beside` on its watch page, and play it for `seconds`."""
        self.searcher.advance_clock(5)
        rank = next((r.rank for r in self.page.results.values() if r.url == clip.url), None)
        self.send_event(
            VisitOpened,
            visit=create_stable_id(self.searcher.now, clip.id),
            url=clip.url,
            rank=rank,
            title=clip.title,
        )
        self.open_page("watch", beside, url=clip.url)
        self.searcher.advance_clock(seconds)
        played = {"media_seconds": seconds, "seconds": seconds, "title": clip.title}
        self.send_event(Played, play=self.page.id, video=clip.video, **played)
        return self

    def send_event(self, event_type, **fields):
        self.searcher.send_events(event_type(at=self.searcher.now, page=self.page.id, **fields))

    def end_task(self, seconds=3 * 3600):
        self.searcher.advance_clock(seconds)
        self.page = None
        return self

    @property
    def intent(self):
        """The intent in the current page's advice."""
        return self.page.advice.intent

    @property
    def titles(self):
        return [self.page.results[rank].title for rank in self.page.advice.order]

    @property
    def reasons(self):
        """The reason for each move, by the title of its card."""
        return {self.page.results[move.rank].title: move.reason for move in self.page.advice.moves}

    @property
    def offered(self):
        return [offer.title for offer in self.page.advice.offers]
