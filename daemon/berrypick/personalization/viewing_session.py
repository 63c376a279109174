"""The videos, channels and subject of the current task, and the relevance of titles to it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.protocol.video import WATCH_URL, Played
from berrypick.store.database import Connection
from berrypick.store.videos import extract_topic_terms
from berrypick.tasks.model import Page, Task
from berrypick.text.vectors import embed_text

# A title with a lower `score_title_relevance` is off topic.
OFF_TOPIC_RELEVANCE = 0.15
# A title with at least this relevance to another is on the same subject.
RELATED_RELEVANCE = 0.22


@dataclass(frozen=True)
class TitleRelevanceParameters:
    semantic_weight: float = 0.6
    lexical_weight: float = 0.4


_PARAMETERS = TitleRelevanceParameters()


def parse_video_id(url: str) -> str | None:
    return url.removeprefix(WATCH_URL).partition("&")[0] if url.startswith(WATCH_URL) else None


def score_title_relevance(query: str, title: str, channel: str | None = None) -> float:
    """Return about 0 to 1: embedding cosine, plus the share of `query` stems that match."""
    query_stems = extract_topic_terms(query).keys()
    matched = query_stems & extract_topic_terms(f"{title} {channel or ''}").keys()
    share = sum(map(len, matched)) / sum(map(len, query_stems)) if matched else 0
    return (
        _PARAMETERS.semantic_weight * float(embed_text(query) @ embed_text(title))
        + _PARAMETERS.lexical_weight * share
    )


def get_task_plays(task: Task) -> list[Played]:
    return [play for page in task.pages for play in page.plays.values()]


def get_tried_channels(task: Task) -> set[str | None]:
    """Return the channels played in `task`, or clicked there and not yet playing."""
    cards = (
        page.results.get(visit.opened.rank or 0)
        for page in task.pages
        for visit in page.visits.values()
    )
    chosen = {card.video.channel for card in cards if card and card.video}
    return chosen | {play.video.channel for play in get_task_plays(task)}


def get_video_query(page: Page) -> str:
    """Return the task's latest query up to `page` if it was made on YouTube, or else nothing."""
    search = page.latest_search
    return search.query if search.on_video_site else ""


def get_page_subject(page: Page) -> str:
    """Return the title of the video on `page`, or else the task's YouTube query."""
    video_id = parse_video_id(page.opened.url or "")
    titles = (
        v.opened.title for v in page.task.visits if video_id and parse_video_id(v.url) == video_id
    )
    played = (play.title for play in page.plays.values() if play.video.id == video_id)
    return next(titles, "") or next(played, "") or get_video_query(page)


def get_page_channel(page: Page) -> str | None:
    """Return the name of the channel whose video plays on `page`, if it is known yet."""
    video_id = parse_video_id(page.opened.url or "")
    played = (play.video for play in page.plays.values())
    cards = (card.video for other in page.task.pages[-2:] for card in other.results.values())
    return next((v.channel for v in chain(played, cards) if v and v.id == video_id), None)


def is_page_related(
    subject: str, page_channel: str | None, title: str, channel: str | None
) -> bool:
    """Return whether a video is from a watch page's channel, or on its `subject`."""
    if channel and channel == page_channel:
        return True
    return bool(subject) and score_title_relevance(subject, title) >= RELATED_RELEVANCE


# This reads only history before the task, so it is cached by task. Erasure replaces tasks.
@lru_cache(maxsize=4)
def get_profile_before(db: Connection, task: Task) -> ViewingProfile:
    return ViewingProfile(db, task.started_at)
