"""The Settings page. Each form updates only its own settings, to preserve concurrent changes."""

import re
import time
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

from berrypick.config.home import Home
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
)
from berrypick.dashboard.pages.sites import get_site_names
from berrypick.errors import BerrypickError
from berrypick.privacy.exclusions import parse_excluded_site
from berrypick.protocol.actions import Level, SitePreferred
from berrypick.protocol.blocks import FoldMode
from berrypick.protocol.fields import MAX_TIMESTAMP
from berrypick.store.feedback import get_all_preferences
from berrypick.store.filter_lists import get_unsupported_rules, summarize_filter_lists
from berrypick.text.hosts import parse_ascii_host
from berrypick.text.terms import casefold_text

_SAVED_URL = "settings?done=saved"
_MAX_UNSUPPORTED_SHOWN = 100


class _PauseForm(Struct):
    """If `minutes` is None the pause is indefinite; 0 resumes recording."""

    minutes: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None


class _PreferenceForm(Struct):
    host: str
    level: Level


class _SwitchForm(Struct):
    self_test: bool | None = None
    fetch_videos: bool | None = None
    history_card: bool | None = None
    fold_ai_answers: FoldMode = "never"
    fold_other_blocks: FoldMode = "never"


@register_page("settings")
def _build_settings_page(request: PageRequest) -> TemplateValues:
    paused = {site: site for site in request.settings.paused_sites}
    return {
        "sites": paused | get_site_names(request.home),
        "preferences": get_all_preferences(request.db),
        "filter_lists": [
            (summary, get_unsupported_rules(request.db, summary.name, _MAX_UNSUPPORTED_SHOWN))
            for summary in summarize_filter_lists(request.db)
        ],
        "is_pause_indefinite": request.settings.paused_until >= MAX_TIMESTAMP,
    }


@register_action("pause")
async def _pause_recording(backend: DashboardBackend, form: Form) -> str:
    minutes = parse_form(form, _PauseForm).minutes
    until = MAX_TIMESTAMP if minutes is None else minutes and time.time() + 60 * minutes
    backend.update_settings({"paused_until": until})
    return _SAVED_URL


def _merge_edits(
    current: Iterable[str], initial: Iterable[str], edited: Iterable[str]
) -> list[str]:
    """Apply to `current` the additions and removals between `initial` and `edited`."""
    before, after = set(initial), set(edited)
    return sorted((set(current) - (before - after)) | (after - before))


def _parse_sites(line: str, home: Home) -> list[str]:
    """Split `line` at commas, and at spaces between dotted hosts; "my bank" is an error."""
    return [
        parse_excluded_site(name, home)
        for entry in re.split("[,;，、]", line)
        for name in (entry.split() if all("." in part for part in entry.split()) else [entry])
    ]


@register_action("pause-sites")
async def _pause_sites(backend: DashboardBackend, form: Form) -> str:
    # No site id starts with an underscore.
    initial = form.get("_initial", "").splitlines()
    sites = _merge_edits(
        backend.home.load_settings().paused_sites, initial, form.keys() - {"_initial"}
    )
    backend.update_settings({"paused_sites": sites})
    return _SAVED_URL


@register_action("exclude")
async def _update_exclusions(backend: DashboardBackend, form: Form) -> str:
    initial_hosts = form.get("initial_hosts", "").splitlines()
    initial_words = form.get("initial_words", "").splitlines()
    hosts = [
        host
        for line in form.get("hosts", "").splitlines()
        for host in ([line] if line in initial_hosts else _parse_sites(line, backend.home))
    ]
    # A new line is split at commas, but a stored phrase is kept unchanged.
    words = [
        word
        for line in form.get("words", "").splitlines()
        for word in (
            [line] if line in initial_words else map(casefold_text, re.split("[,;，、]", line))
        )
        if word
    ]
    current = backend.home.load_settings()
    backend.update_settings(
        {
            "excluded_hosts": _merge_edits(current.excluded_hosts, initial_hosts, hosts),
            "excluded_words": _merge_edits(current.excluded_words, initial_words, words),
        }
    )
    return _SAVED_URL


@register_action("retain")
async def _remove_retention_limit(backend: DashboardBackend, form: Form) -> str:
    """Clear `retention_days`. It is set only by confirming a preview on the Forget page."""
    if "days" in form:
        raise BerrypickError("A retention limit is set by confirming its preview in Settings.")
    backend.update_settings({"retention_days": None})
    return _SAVED_URL


@register_action("switch")
async def _set_switches(backend: DashboardBackend, form: Form) -> str:
    switch = parse_form(form, _SwitchForm)
    backend.update_settings(
        {name: getattr(switch, name) for name in switch.__struct_fields__ if name in form}
    )
    return _SAVED_URL


@register_action("prefer")
async def _set_site_preference(backend: DashboardBackend, form: Form) -> str:
    preference = parse_form(form, _PreferenceForm)
    # A stored host is not parsed, because parsing would remove its port.
    is_stored = preference.host in get_all_preferences(backend.engine_context.db)
    host = preference.host if is_stored else parse_ascii_host(preference.host)
    await backend.submit_events([SitePreferred(at=time.time(), host=host, level=preference.level)])
    return _SAVED_URL
