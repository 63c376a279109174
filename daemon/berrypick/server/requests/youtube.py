"""Handles a YouTube page's requests: fetches, their responses, offers and preferences."""

import asyncio
import time

from aiohttp import web

from berrypick.errors import BerrypickError
from berrypick.personalization.video_preferences import VideoPreferences, describe_filter
from berrypick.protocol.advice import Offer
from berrypick.protocol.video import Fetched, GetVideoOffers, PlanFetch
from berrypick.protocol.video_preferences import GetVideoPreferences, VideoPreferenceSummary
from berrypick.recommendations.fetch_planner import schedule_next_fetch
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.requests import handle_request
from berrypick.store.channels import get_video_channel
from berrypick.youtube.parsing import parse_feed, parse_page


@handle_request.register
async def _plan_fetch(request: PlanFetch, app: web.Application) -> str | None:
    engine, page = app[SERVICES_KEY].engines.find_page(request.page)
    if page is None or engine.get_treatment(page).blind:
        return None
    now = time.time()
    return schedule_next_fetch(
        engine.context, engine.video_advisor.fetch_cache, engine.get_site_page(page, now), now
    )


@handle_request.register
async def _store_fetch_result(request: Fetched, app: web.Application) -> None:
    cached_sources = [
        engine.video_advisor.fetch_cache[request.url] for engine in app[SERVICES_KEY].engines
    ]
    source = next(filter(None, cached_sources), None)
    if source is None:
        return
    videos = None
    try:
        if request.outcome == "ok" and source.kind == "feed":
            videos = await asyncio.to_thread(parse_feed, request.body)
        elif request.outcome == "ok":
            videos = await asyncio.to_thread(parse_page, request.body, time.time())
    except BerrypickError:
        pass
    # Look the source up again: an erasure may have recreated the engines during parsing.
    for fetch_cache in (engine.video_advisor.fetch_cache for engine in app[SERVICES_KEY].engines):
        if not (source := fetch_cache[request.url]):
            continue
        if videos is None:
            fetch_cache.record_failure(
                source, "unreadable" if request.outcome == "ok" else request.outcome
            )
        else:
            fetch_cache.record_success(source, videos)


@handle_request.register
async def _get_video_offers(request: GetVideoOffers, app: web.Application) -> list[Offer]:
    engine, page = app[SERVICES_KEY].engines.find_page(request.page)
    return engine.get_video_offers(page, time.time()) if page else []


@handle_request.register
async def _get_video_preferences(
    request: GetVideoPreferences, app: web.Application
) -> VideoPreferenceSummary | None:
    engine, page = app[SERVICES_KEY].engines.find_page(request.page)
    if not engine.context.uses_video_preferences:
        return None
    preferences = VideoPreferences(engine.context)
    levels = {
        rank: preferences.get_channel_level(get_video_channel(card.video))
        for rank, card in (page.results.items() if page else ())
        if card.video
    }
    return VideoPreferenceSummary(
        levels={rank: level for rank, level in levels.items() if level != "normal"},
        filters={describe_filter(item): item for item in preferences.filters},
    )
