"""Chooses what the extension fetches from YouTube next, from the user's viewing profile.

A request contains a channel's identifier, an interest, or text from YouTube's own pages. It never
contains a note or a web query.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from berrypick.durations import DAY
from berrypick.personalization.video_preferences import VideoPreferences
from berrypick.personalization.viewing_session import (
    get_profile_before,
    get_task_plays,
    get_video_query,
)
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.text.terms import tokenize_text
from berrypick.youtube.fetch_cache import MAX_DAILY_FETCHES, FetchCache
from berrypick.youtube.fetch_requests import (
    FetchRequest,
    create_channel_requests,
    create_search_request,
)


@dataclass(frozen=True)
class FetchPlanParameters:
    max_habitual_channels: int = 10
    subscriptions_per_day: int = 6
    interests_per_day: int = 3
    max_topic_terms: int = 8
    # Channels may not use this part of the daily budget: an exploration can start at any time.
    reserved_search_fetches: int = 15


_PARAMETERS = FetchPlanParameters()


def _select_daily_names(names: list[str], count: int, now: float) -> list[str]:
    """Return `count` of `names`, rotating through them from day to day."""
    start = int(now // DAY) * count % max(1, len(names))
    return (names[start:] + names[:start])[:count]


def _plan_searches(context: EngineContext, page: Page, now: float) -> Iterator[FetchRequest]:
    if query := get_video_query(page):
        yield create_search_request("topic", query)
    if titles := [play.title for play in get_task_plays(page.task) if play.watched and play.title]:
        terms = tokenize_text(titles[-1])[: _PARAMETERS.max_topic_terms]
        yield create_search_request("topic", " ".join(terms))
    profile = get_profile_before(context.db, page.task)
    interests = [interest.name for interest in profile.get_interests(context.settings)]
    for name in _select_daily_names(interests, _PARAMETERS.interests_per_day, now):
        yield create_search_request("interest", name)


def _plan_channel_fetches(
    context: EngineContext, cache: FetchCache, page: Page, now: float
) -> Iterator[FetchRequest]:
    profile = get_profile_before(context.db, page.task)
    subscriptions = sorted(profile.subscriptions.keys() - profile.habits.keys())
    channels = [habit.channel for habit in profile.habits.values()]
    del channels[_PARAMETERS.max_habitual_channels :]
    for key in _select_daily_names(subscriptions, _PARAMETERS.subscriptions_per_day, now):
        channels.append(profile.subscriptions[key])
    preferences = VideoPreferences(context)
    for channel in channels:
        if preferences.get_channel_level(channel) not in ("hide", "lower"):
            yield from create_channel_requests(cache, channel)


def schedule_next_fetch(
    context: EngineContext, cache: FetchCache, page: Page, now: float
) -> str | None:
    """Return the URL to fetch at `now` (Unix time), if any, and charge it to the daily budget."""
    if not (context.settings.fetch_videos and context.offers_videos and page.on_video_site):
        return None
    remaining_fetches = MAX_DAILY_FETCHES - cache.count_daily_fetches(now)
    if remaining_fetches <= 0:
        return None
    requests: list[FetchRequest] = []
    if page.task.verdict and page.task.verdict.intent == "exploratory":
        requests += _plan_searches(context, page, now)
    if remaining_fetches > _PARAMETERS.reserved_search_fetches:
        requests += _plan_channel_fetches(context, cache, page, now)
    for url, kind, subject in requests:
        if subject and cache.is_due(url, now) and not cache.is_backing_off(kind, now):
            cache.begin_fetch(url, kind, subject, now)
            return url
    return None
