"""The Welcome page, which follows set-up: import, a first search, and the remaining steps."""

import asyncio

from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    PageRequest,
    TemplateValues,
    register_action,
    register_page,
)
from berrypick.dashboard.pages.data import get_recent_job, list_history_fields
from berrypick.demo import is_simulated
from berrypick.errors import BerrypickError
from berrypick.importers.browser_profiles import list_access_problems
from berrypick.install.registration import register_with_all_browsers
from berrypick.privacy.notice import RECORDED_DATA, RECORDING_LIMITS
from berrypick.store import highlights
from berrypick.store.vectors import count_pending_texts
from berrypick.text.sentence_encoder import describe_missing_encoder

_MAX_USUAL_RESULTS = 6


@register_page("welcome")
def _build_welcome_page(request: PageRequest) -> TemplateValues:
    job = get_recent_job(request)
    job = job if job and job.kind == "import" else None
    if job and job.is_running:
        return {"job": job}
    return {
        "job": job,
        "histories": list_history_fields(),
        "access_problems": list_access_problems(),
        "has_history": highlights.has_history(request.db),
        "usual_results": highlights.get_usual_results(request.db, _MAX_USUAL_RESULTS),
        "is_encoding": count_pending_texts(request.db) > 0,
        "encoder_notice": describe_missing_encoder(),
        "recorded_data": RECORDED_DATA,
        "recording_limits": RECORDING_LIMITS,
    }


@register_page("encoding")
def _build_encoding_frame(request: PageRequest) -> TemplateValues:
    """A frame that reloads itself, so that the search box beside it keeps its text."""
    total = highlights.count_texts(request.db)
    return {"total": total, "completed": total - count_pending_texts(request.db)}


@register_action("register-browsers")
async def _register_browsers(backend: DashboardBackend, _form: Form) -> str:
    if is_simulated(backend.home):
        raise BerrypickError("The demo is temporary, so no browser can be connected to it.")
    if not await asyncio.to_thread(register_with_all_browsers, backend.home):
        raise BerrypickError("No browser was found on this computer.")
    return "everyday"


@register_page("everyday")
def _build_everyday_page(request: PageRequest) -> TemplateValues:
    return {
        "chromium_path": request.home.get_extension_path("chromium"),
        "firefox_path": request.home.get_extension_path("firefox") / "manifest.json",
    }
