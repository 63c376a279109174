"""The Study pages: join, pause, withdraw, review the data, and download the encrypted bundle."""

import asyncio
import time
from collections.abc import Callable

from aiohttp import hdrs, web
from msgspec import Struct

from berrypick.config.home import Home
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import (
    Form,
    NotFoundError,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
)
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note
from berrypick.protocol.fields import Text
from berrypick.protocol.study import Prompt
from berrypick.study import enrolment as enrolling
from berrypick.study import study_file
from berrypick.study.enrolment import Enrolment
from berrypick.study.export import build_bundle
from berrypick.study.prompts import NOTE_LABELS, apply_response, find_final_questions
from berrypick.study.review import Review, leave_out_word, start_review
from berrypick.study.selection import CHOSEN
from berrypick.study.statement import summarize_data_use

_PAGE_SIZE = 100
_STATE_TRANSITIONS = {
    "pause": Enrolment.pause,
    "resume": Enrolment.resume,
    "withdraw": Enrolment.withdraw,
}
# A sealed bundle stays in memory only until the browser has fetched it.
_pending_downloads: dict[Home, bytes] = {}


class _PaginationParameters(Struct):
    start: int = 0


class _AnswerForm(Struct):
    value: Text | None = None


def _get_bundle_name(enrolment: Enrolment) -> str:
    return f"{enrolment.study.id}-{enrolment.pseudonym}.age"


def _load_study_values(request: PageRequest) -> TemplateValues:
    if request.home.enrolment_file.exists():
        enrolment = enrolling.load_enrolment(request.home)
        return {
            "enrolment": enrolment,
            "summary": summarize_data_use(enrolment.study),
            "questions": [due.prompt for due in find_final_questions(request.home, request.now)],
            "note_labels": NOTE_LABELS,
        }
    if "file" not in request.parameters:
        return {}
    study = study_file.parse_study(request.parameters["file"], "The study file")
    enrolling.validate_can_join(request.home, study, request.now)
    return {"proposed_study": study, "summary": summarize_data_use(study)}


@register_page("study")
def _build_study_page(request: PageRequest) -> TemplateValues:
    try:
        return _load_study_values(request)
    except BerrypickError as error:
        return {"error_message": str(error)}


@register_page("study-review")
def _build_review_page(request: PageRequest) -> TemplateValues:
    if not enrolling.load_enrolment(request.home).review:
        start_review(request.home, request.now)
    review = Review(request.home)
    start = max(0, parse_form(request.parameters, _PaginationParameters).start)
    newest_first = sorted(review.selection.pages.values(), key=lambda page: -page.at)
    pages = newest_first[start : start + _PAGE_SIZE]
    return {
        "review": review,
        "pages": pages,
        "details": review.get_page_details([page.page for page in pages]),
        "start": start,
        "page_size": _PAGE_SIZE,
        "chosen": CHOSEN,
        "unanswered_count": len(find_final_questions(request.home, request.now)),
    }


@register_page("study-saved")
def _build_saved_page(request: PageRequest) -> TemplateValues:
    review = Review(request.home)
    if not review.enrolment.saved_at:
        raise NotFoundError("No bundle has been saved yet.")
    return {
        "review": review,
        "file_name": _get_bundle_name(review.enrolment),
        "is_pending": request.home in _pending_downloads,
    }


@register_page("study-download")
def _download_bundle(request: PageRequest) -> web.Response:
    name = _get_bundle_name(enrolling.load_enrolment(request.home))
    if (bundle := _pending_downloads.pop(request.home, None)) is None:
        raise NotFoundError("The bundle has been downloaded. Save it again from the Study page.")
    return web.Response(
        body=bundle, headers={hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}"'}
    )


async def _update_enrolment(
    backend: DashboardBackend, update: Callable[[Enrolment], object]
) -> None:
    def write_enrolment() -> None:
        with enrolling.edit_enrolment(backend.home) as enrolment:
            update(enrolment)

    await asyncio.to_thread(write_enrolment)


@register_action("study-join")
async def _join_study(backend: DashboardBackend, form: Form) -> str:
    if "agree" not in form:
        raise BerrypickError("To take part, tick the box to say that you consent.")
    study = study_file.parse_study(form.get("file", ""), "The study file")
    async with backend.pause_ingestion():
        home, code = backend.home, form.get("code", "")
        # A double click submits the form twice.
        if not (home.enrolment_file.exists() and enrolling.load_enrolment(home).study == study):
            await asyncio.to_thread(enrolling.join_study, home, study, code, time.time())
    return "study"


@register_action("study-change")
async def _change_enrolment_state(backend: DashboardBackend, form: Form) -> str:
    if update := _STATE_TRANSITIONS.get(form.get("change", "")):
        async with backend.pause_ingestion():
            await _update_enrolment(backend, lambda enrolment: update(enrolment, time.time()))
    return "study"


@register_action("study-delete")
async def _delete_study(backend: DashboardBackend, form: Form) -> str:
    async with backend.pause_ingestion():
        backend.home.enrolment_file.unlink(missing_ok=True)
    _pending_downloads.pop(backend.home, None)
    await asyncio.to_thread(enrolling.delete_study_data, backend.home)
    return "study?done=forgotten"


def _parse_answer(prompt: Prompt, form: Form) -> str | Note | None:
    """Return the answer to `prompt` in `form`, or None if its fields are blank."""
    prefix = f"{prompt.id}:"
    fields = {name.removeprefix(prefix): v for name, v in form.items() if name.startswith(prefix)}
    if prompt.kind != "need":
        return parse_form(fields, _AnswerForm).value
    note = parse_form(fields, Note)
    return None if note == Note() else note


@register_action("study-answer")
async def _store_final_answers(backend: DashboardBackend, form: Form) -> str:
    def store_answers() -> None:
        now = time.time()
        questions = find_final_questions(backend.home, now)
        for due, value in [(due, _parse_answer(due.prompt, form)) for due in questions]:
            apply_response(backend.home, due, value, now)

    async with backend.pause_ingestion():
        await asyncio.to_thread(store_answers)
    return "study?done=saved"


@register_action("study-start-review")
async def _start_review(backend: DashboardBackend, form: Form) -> str:
    await backend.flush_writes()
    await asyncio.to_thread(start_review, backend.home, time.time())
    return "study-review"


@register_action("study-choose")
async def _update_left_out(backend: DashboardBackend, form: Form) -> str:
    """Exclude or include one row or one word. Each change is saved immediately."""

    def apply_choice(enrolment: Enrolment) -> None:
        if "text" in form:
            leave_out_word(enrolment, form["text"].strip())
        elif "out" in form:
            enrolment.left_out.add(form["out"])
        elif "in" in form:
            enrolment.left_out.discard(form["in"])
        elif form.get("word") in enrolment.left_out_words:
            enrolment.left_out_words.remove(form["word"])

    await _update_enrolment(backend, apply_choice)
    row, start = form.get("row", ""), parse_form(form, _PaginationParameters).start
    return f"study-review?start={start}#row-{row if row.isalnum() else ''}"


@register_action("study-bundle")
async def _seal_bundle(backend: DashboardBackend, form: Form) -> str:
    _pending_downloads[backend.home] = await asyncio.to_thread(
        build_bundle, backend.home, form.get("digest", ""), time.time()
    )
    return "study-saved"
