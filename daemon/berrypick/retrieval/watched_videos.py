"""Finds the watched videos that a YouTube query describes, through the history search."""

from functools import lru_cache
from typing import NamedTuple

from berrypick.personalization.viewing_session import score_title_relevance
from berrypick.retrieval.ranker import is_short_visit
from berrypick.retrieval.search import find_played_videos
from berrypick.store.database import Connection
from berrypick.store.videos import VideoRecord, extract_topic_terms, get_played_video
from berrypick.tasks.model import Task

_MAX_MATCHES = 12
_MIN_RELEVANCE = 0.42
# A match may trail the best match by at most this much relevance.
_MAX_RELEVANCE_GAP = 0.1


class VideoMatch(NamedTuple):
    relevance: float
    video: VideoRecord


# This reads only history before the task, so it is cached by task. Erasure replaces tasks.
@lru_cache(maxsize=4)
def find_watched_videos(db: Connection, task: Task, query: str) -> list[VideoMatch]:
    """Return the videos watched before `task` that match `query`, most relevant first."""
    topic = " ".join(extract_topic_terms(query).values())
    matches = []
    for match in find_played_videos(db, topic, _MAX_MATCHES) if topic else []:
        times = [v.at for v in match.visits if v.at < task.started_at and not is_short_visit(v)]
        if times and (video := get_played_video(db, match.document.video_id or "", max(times))):
            relevance = score_title_relevance(topic, video.title, video.channel)
            matches.append(VideoMatch(relevance, video))
    matches.sort(key=lambda match: match.relevance, reverse=True)
    threshold = max(_MIN_RELEVANCE, matches[0].relevance - _MAX_RELEVANCE_GAP) if matches else 0
    return [match for match in matches if match.relevance >= threshold]
