"""Selects the next prompt for a participant, and applies their response."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from berrypick.config.home import Home
from berrypick.durations import DAY, HOUR
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note
from berrypick.protocol.settings import Settings
from berrypick.protocol.study import Answered, Prompt, QuestionKind
from berrypick.store import log
from berrypick.store import study as records
from berrypick.store.database import open_database, open_transaction
from berrypick.study.definition import Moment, Question
from berrypick.study.enrolment import Span, edit_enrolment, load_enrolment
from berrypick.study.participation import Participation
from berrypick.study.schedule import hash_to_fraction
from berrypick.tasks.model import Page, Task

# After this long, participants cannot reliably recall a task's intent.
_MAX_TASK_AGE_SECONDS = 2 * HOUR
_DEFAULT_QUESTION_TEXT: dict[QuestionKind, str] = {
    "intent": "Why were you searching?",
    "need": "What do you need?",
    "satisfaction": "How satisfied are you with what you found?",
    "usefulness": "How useful was this result?",
}
_INTENT_CHOICES = [
    ("lookup", "To find one particular thing"),
    ("exploratory", "To explore or learn about a subject"),
    ("repeat", "To go back to something I often use"),
]
NOTE_LABELS = {
    "why": "Why do you need it?",
    "background": "What do you know already?",
    "ideal_answer": "What would the ideal answer hold?",
    "keywords": "Keywords",
}
_LIKERT_LABELS = ("Not at all", "Slightly", "Somewhat", "Very", "Completely")


class DuePrompt(NamedTuple):
    """A prompt and, if it is a question, the event that will hold its answer."""

    prompt: Prompt
    answer: Answered | None = None


class _QuestionContext(NamedTuple):
    name: str
    about: str = ""
    pages: tuple[Page, ...] = ()
    trial: int | None = None


def get_question_text(question: Question) -> str:
    return question.text or _DEFAULT_QUESTION_TEXT[question.kind]


def get_choices(question: Question) -> list[tuple[str, str]]:
    if question.kind in ("need", "text", "intent"):
        return _INTENT_CHOICES if question.kind == "intent" else []
    if question.kind == "choice":
        return [(choice, choice) for choice in question.choices]
    return [(str(n), label) for n, label in enumerate(question.choices or _LIKERT_LABELS, 1)]


class Prompter:
    def __init__(self, participation: Participation, now: float) -> None:
        self._enrolment, self._now = participation.enrolment, now
        self._study = participation.enrolment.study
        self._db, self._task_cache = participation.db, participation.engine.task_cache
        self._answers = records.get_answers(self._db)

    def get_due_prompt(self, page_id: str, site: str) -> DuePrompt | None:
        state = self._enrolment.get_state(self._now)
        is_finished = state == "over" and self._enrolment.told_of_end
        if is_finished or state not in ("running", "over") or site not in self._study.sites:
            return None
        return next(
            self._iterate_final_prompts()
            if state == "over"
            else self._iterate_running_prompts(page_id),
            None,
        )

    def list_final_questions(self) -> list[DuePrompt]:
        """Return the unanswered questions about the last trial and about the whole study."""
        return [due for due in self._iterate_final_prompts() if due.answer]

    def _iterate_running_prompts(self, page_id: str) -> Iterator[DuePrompt]:
        yield from self._iterate_questions("start", _QuestionContext("start"))
        if self._study.tasks:
            yield from self._iterate_trial_prompts()
        elif page := self._task_cache.get_page(page_id):
            yield from self._iterate_sampled_questions(page.task)

    def _iterate_final_prompts(self) -> Iterator[DuePrompt]:
        yield from self._iterate_post_trial_questions()
        yield from self._iterate_questions("end", _QuestionContext("end"))
        text = "The study is over, thank you. Nothing is sent until you save a bundle and send it."
        yield DuePrompt(Prompt(id="over", kind="over", heading=self._study.title, text=text))

    def _iterate_trial_prompts(self) -> Iterator[DuePrompt]:
        trials, attempts = self._enrolment.trials, self._enrolment.attempts
        is_in_trial = bool(attempts) and self._now < attempts[-1].end
        number = len(attempts) + (not is_in_trial)
        task = trials[number - 1].task
        heading = f"Task {number} of {len(trials)}"
        prompt = Prompt(id=f"begin {number}", kind="begin", heading=heading, text=task.prompt)
        if is_in_trial:
            prompt.id, prompt.kind = f"work {number}", "work"
            prompt.ends_at = attempts[-1].end if task.minutes else None
            yield DuePrompt(prompt)
        yield from self._iterate_post_trial_questions()
        if self._now >= (self._enrolment.next_trial_at or 0):
            if not task.once:
                context = _QuestionContext(f"before {number}", task.prompt, (), number)
                yield from self._iterate_questions("before", context)
            prompt.about = f"You will have up to {task.minutes:g} min." if task.minutes else ""
            yield DuePrompt(prompt)

    def _iterate_post_trial_questions(self) -> Iterator[DuePrompt]:
        number = len(self._enrolment.attempts)
        if number and not (task := self._enrolment.trials[number - 1].task).once:
            ids = records.get_trial_pages(self._db, number, self._enrolment.attempts[-1].start)
            pages = tuple(filter(None, map(self._task_cache.get_page, ids)))
            context = _QuestionContext(f"after {number}", task.prompt, pages, number)
            yield from self._iterate_questions("after", context)

    def _iterate_sampled_questions(self, current: Task) -> Iterator[DuePrompt]:
        """Also covers the task before `current`, since a lookup often ends on its result."""
        recent = self._task_cache.get_recent_tasks(self._now)
        previous_tasks = [task for task in recent if task.started_at < current.started_at][:1]
        has_returned = any(visit.left for visit in current.visits)
        asked_page_ids = {
            answer.page for answer in self._answers.values() if answer.at > self._now - DAY
        }
        asked_task_ids = {
            page.task.id
            for page_id in asked_page_ids
            if (page := self._task_cache.get_page(page_id))
        }
        for task in (*previous_tasks, current):
            is_sampled = hash_to_fraction(self._enrolment.secret, task.id) < self._study.ask_share
            is_within_quota = (
                task.id in asked_task_ids or len(asked_task_ids) < self._study.ask_a_day
            )
            if (
                is_sampled
                and is_within_quota
                and self._now - task.active_at < _MAX_TASK_AGE_SECONDS
            ):
                about = f"Your search for “{task.queries[0]}”" if task.queries else "On YouTube"
                context = _QuestionContext(task.id, about, tuple(task.pages))
                if task is not current or has_returned:
                    yield from self._iterate_questions("after", context)
                elif not task.visits:
                    yield from self._iterate_questions("before", context)

    def _iterate_questions(self, when: Moment, context: _QuestionContext) -> Iterator[DuePrompt]:
        for question in self._study.questions:
            name = f"{context.name} {question.id}"
            if question.when != when or name in self._answers:
                continue
            kind, about = question.kind, context.about
            # An answer about an assigned task must outlive the erasure of any of its pages.
            page = context.pages[0].id if context.pages and not context.trial else name[:64]
            answer = Answered(at=self._now, page=page, prompt=name, question=question.id, kind=kind)
            answer.trial = context.trial
            if kind == "usefulness":
                opened = [visit.opened for p in context.pages for visit in p.visits.values()]
                if not opened:
                    continue
                last = max(opened, key=lambda visit: visit.at)
                answer.page, answer.visit, about = last.page, last.visit, last.title or last.url
            prompt = Prompt(
                id=name,
                kind=kind if kind == "need" or kind == "text" else "choice",
                heading=self._study.title,
                text=get_question_text(question),
                about=about,
                choices=get_choices(question),
            )
            yield DuePrompt(prompt, answer)


def find_final_questions(home: Home, now: float) -> list[DuePrompt]:
    """Return the questions that are unanswered although the study is over."""
    if load_enrolment(home).get_state(now) != "over":
        return []
    with closing(Participation(home, Settings())) as participation:
        return Prompter(participation, now).list_final_questions()


def apply_response(home: Home, due: DuePrompt, value: str | Note | None, now: float) -> None:
    """Store the answer, or start or finish the assigned task."""
    prompt, answer = due
    if answer:
        has_expected_type = isinstance(value, Note if prompt.kind == "need" else str)
        if value is not None and not (
            has_expected_type and (not prompt.choices or value in dict(prompt.choices))
        ):
            raise BerrypickError("That is not an answer to this question.")
        answer.value = value
        with closing(open_database(home.study.database_path)) as db, open_transaction(db):
            log.append_events(db, [answer])
        return
    with edit_enrolment(home) as enrolment:
        attempts = enrolment.attempts
        if prompt.id == f"begin {len(attempts) + 1}":
            minutes = enrolment.trials[len(attempts)].task.minutes
            attempts.append(Span(now, now + 60 * minutes) if minutes else Span(now))
        elif prompt.kind == "work":
            attempts[-1].end = min(attempts[-1].end, now)
        elif prompt.kind == "over":
            enrolment.told_of_end = True
