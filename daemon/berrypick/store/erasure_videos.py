"""Removes the later references to videos that only erased events listed or played."""

from msgspec.structs import replace

from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import ListRead
from berrypick.protocol.messages import LoggedEvent
from berrypick.protocol.video import OffersSeen, Played, Previewed, Watched


def _list_video_ids(event: LoggedEvent) -> list[str]:
    if isinstance(event, ListRead):
        return [result.video.id for result in event.results if result.video]
    return [event.video.id] if isinstance(event, Played | Watched) else []


class VideoReferenceFilter:
    """Call `filter_events` for every event, in log order."""

    def __init__(self) -> None:
        self._kept_ids: set[str] = set()
        self._erased_ids: set[str] = set()

    def filter_events(self, logged: LoggedEvent, rewritten: list[LoggedEvent]) -> list[LoggedEvent]:
        """Return `rewritten`, which replaces `logged`, without references to erased videos."""
        if video_ids := _list_video_ids(logged):
            for event in rewritten:
                self._kept_ids.update(_list_video_ids(event))
            self._erased_ids -= self._kept_ids.intersection(video_ids)
            self._erased_ids |= set(video_ids) - self._kept_ids
        elif self._erased_ids:
            return list(filter(None, map(self._remove_references, rewritten)))
        return rewritten

    def _remove_references(self, event: LoggedEvent) -> LoggedEvent | None:
        erased_ids = self._erased_ids
        match event:
            case Advice() if event.offers:
                offers = [o for o in event.offers if not (o.video and o.video.id in erased_ids)]
                return replace(event, offers=offers)
            case OffersSeen():
                return replace(event, videos=[v for v in event.videos if v not in erased_ids])
            case Previewed() if event.video in erased_ids:
                return None
        return event
