"""The Forget page: previews an erasure, then performs it on confirmation."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
)
from berrypick.durations import DAY, HOUR
from berrypick.errors import BerrypickError
from berrypick.privacy.forget import decode_scope, preview_forget
from berrypick.store.erasure_scope import ForgetScope


class _ForgetParameters(Struct):
    """If `retention_days` is given, confirmation also saves it as the retention setting."""

    text: str | None = None
    site: str | None = None
    task: str | None = None
    since: str | None = None
    until: str | None = None
    hours: Annotated[int, Meta(ge=1, le=1000)] | None = None
    retention_days: Annotated[int, Meta(ge=1, le=36_500)] | None = None
    everything: bool = False
    inside_words: bool = False


def _parse_timestamp(text: str | None) -> float | None:
    try:
        return datetime.fromisoformat(text).timestamp() if text else None
    except (ValueError, OverflowError):
        raise BerrypickError(f"{text!r} is not a time like 2026-03-31 14:00.") from None


def _build_scope(parameters: _ForgetParameters, now: float) -> ForgetScope:
    days = parameters.retention_days
    return ForgetScope(
        texts=(parameters.text,) if parameters.text else (),
        sites=(parameters.site,) if parameters.site else (),
        tasks=(parameters.task,) if parameters.task else (),
        inside_words=parameters.inside_words,
        since=now - parameters.hours * HOUR
        if parameters.hours
        else _parse_timestamp(parameters.since),
        until=now - days * DAY if days else _parse_timestamp(parameters.until),
        everything=parameters.everything,
    )


@register_page("forget")
def _build_forget_page(request: PageRequest) -> TemplateValues:
    parameters = parse_form(request.parameters, _ForgetParameters)
    if parameters == _ForgetParameters():
        return {"scope": None}
    scope = _build_scope(parameters, request.now)
    return {
        "parameters": parameters,
        "scope": msgspec.json.encode(scope).decode(),
        "summary": preview_forget(request.home, scope),
    }


@register_action("erase")
async def _erase_history(backend: DashboardBackend, form: Form) -> str:
    scope = decode_scope(form.get("scope", ""))
    retention_days = parse_form(form, _ForgetParameters).retention_days
    summary = await backend.forget_history(scope)
    if retention_days:
        backend.update_settings({"retention_days": retention_days})
        return "settings?done=saved"
    if not (summary or scope.everything):
        return "forget"
    return "tasks?done=forgotten" if scope.tasks else "forget?done=forgotten"
