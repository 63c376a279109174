"""The YouTube page: viewing habits, interests, channel levels and video filters."""

import time
from collections import Counter
from datetime import date, datetime, timedelta

from msgspec import Struct, structs

from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
)
from berrypick.errors import BerrypickError
from berrypick.personalization.video_preferences import INTENT_CLAUSES, describe_filter
from berrypick.personalization.viewing_profile import CATEGORIES, ViewingProfile
from berrypick.protocol.actions import Level, SitePreferred
from berrypick.protocol.fields import Intent, Name, Title
from berrypick.protocol.video_preferences import (
    ChannelPreferred,
    FilterKind,
    Minutes,
    VideoFilter,
    VideoFilterSet,
)
from berrypick.store.feedback import get_host_preferences
from berrypick.store.overview import find_watch_dates, get_latest_watch_summaries
from berrypick.store.video_preferences import get_channel_preferences, get_video_filters
from berrypick.text.terms import casefold_text
from berrypick.youtube.fetch_cache import FetchCache

_MAX_WATCHES = 1000
_CHART_DAY_COUNT = 28
_MAX_CHANNELS = 10
_MAX_LATEST_WATCHES = 8
_HOST = "youtube.com"
_SAVED_URL = "youtube?done=saved"


class _InterestForm(Struct):
    add: Name = ""
    remove: Name = ""


class _ChannelForm(Struct):
    channel: Title
    level: Level
    channel_id: Name | None = None
    channel_handle: Name | None = None


class _FilterForm(Struct):
    kind: FilterKind
    words: Name | None = None
    minutes: Minutes | None = None
    intent: Intent | None = None
    enabled: bool = True


@register_page("youtube")
def _build_youtube_page(request: PageRequest) -> TemplateValues:
    profile, watches = (
        ViewingProfile(request.db, request.now),
        get_latest_watch_summaries(request.db, _MAX_WATCHES),
    )
    days = [
        date.fromtimestamp(request.now) - timedelta(offset)
        for offset in reversed(range(_CHART_DAY_COUNT))
    ]
    hours = Counter(datetime.fromtimestamp(watch.at).hour for watch in watches)
    return {
        "watches": watches,
        "video_count": len({watch.url for watch in watches}),
        "latest": watches[:_MAX_LATEST_WATCHES],
        "hours": [hours[hour] for hour in range(24)],
        "days": days,
        "watched_on": find_watch_dates(
            request.db, datetime.combine(days[0], datetime.min.time()).timestamp()
        ),
        "habits": list(profile.habits.values())[:_MAX_CHANNELS],
        "subscriptions": profile.subscriptions,
        "interests": profile.get_interests(request.settings),
        "channel_preferences": get_channel_preferences(request.db),
        "filters": {item: describe_filter(item) for item in get_video_filters(request.db)},
        "intent_clauses": INTENT_CLAUSES,
        "site_level": get_host_preferences(request.db, [_HOST]).get(_HOST, "normal"),
        "categories": CATEGORIES,
        "fetching": FetchCache(request.home.models_directory).describe_health(request.now),
    }


@register_action("interests")
async def _edit_interests(backend: DashboardBackend, form: Form) -> str:
    edit, settings = parse_form(form, _InterestForm), backend.settings
    edited = {casefold_text(edit.add), casefold_text(edit.remove)}
    added = [name for name in settings.added_interests if casefold_text(name) not in edited]
    removed = [name for name in settings.removed_interests if casefold_text(name) not in edited]
    # Only a category can be learned again, so other added interests need no removal record.
    categories = {casefold_text(name): name for name in CATEGORIES}
    if edit.add:
        added.append(categories.get(casefold_text(edit.add), edit.add))
    if edit.remove and (
        casefold_text(edit.remove) in categories or edit.remove not in settings.added_interests
    ):
        removed.append(edit.remove)
    backend.update_settings({"added_interests": added, "removed_interests": removed})
    return _SAVED_URL


@register_action("prefer-channel")
async def _set_channel_level(backend: DashboardBackend, form: Form) -> str:
    fields = structs.asdict(parse_form(form, _ChannelForm))
    await backend.submit_events([ChannelPreferred(at=time.time(), **fields)])
    return _SAVED_URL


@register_action("filter-videos")
async def _set_video_filter(backend: DashboardBackend, form: Form) -> str:
    edit = parse_form(form, _FilterForm)
    try:
        video_filter = VideoFilter(
            kind=edit.kind, words=edit.words, minutes=edit.minutes, intent=edit.intent
        )
    except ValueError as error:
        raise BerrypickError(
            "A title filter needs a word, and a length filter a number of minutes."
        ) from error
    event = VideoFilterSet(at=time.time(), filter=video_filter, enabled=edit.enabled)
    await backend.submit_events([event])
    return _SAVED_URL


@register_action("reset-youtube-site")
async def _reset_site_preference(backend: DashboardBackend, _: Form) -> str:
    await backend.submit_events([SitePreferred(at=time.time(), host=_HOST, level="normal")])
    return _SAVED_URL
