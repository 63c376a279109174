"""The rows of a bundle.

The shared events pass through a new engine, so that no task, id, verdict or feature depends on a
search that was left out or forgotten.
"""

import hmac
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import pairwise
from typing import Any

import msgspec

from berrypick.engine import Engine
from berrypick.intent.berry_picking import classify_reformulation
from berrypick.protocol.actions import Note
from berrypick.protocol.decisions import Placed, Verdict
from berrypick.protocol.messages import ClientEvent
from berrypick.protocol.settings import Settings
from berrypick.protocol.study import Answered
from berrypick.store import log
from berrypick.store import study as records
from berrypick.store.bundle_tables import TABLES
from berrypick.store.database import Connection, open_database, open_transaction
from berrypick.store.study import Row
from berrypick.study.enrolment import Enrolment
from berrypick.study.review import Review
from berrypick.text.terms import casefold_text, tokenize_text
from berrypick.text.urls import canonicalize_url

_SCORED_KINDS = ("satisfaction", "usefulness", "scale")
_NORMALIZERS: dict[str, Callable[[str], str]] = {"url": canonicalize_url, "video_id": str}


def _format_answer(answer: Answered) -> str | None:
    value = answer.value
    return msgspec.json.encode(value).decode() if isinstance(value, Note) else value


class _BundleEngine(Engine):
    """Segments and classifies as the study's engine does, and gives no advice."""

    def __init__(self, db: Connection, enrolment: Enrolment) -> None:
        super().__init__(db, Settings(), None, advising=False)
        self._enrolment = enrolment

    def get_task_cutoff(self, at: float) -> float:
        period = self._enrolment.find_period(at)
        return period.start if period else 0


class BundleContents:
    """`db` is a log of the shared events of `review`, and of nothing else."""

    def __init__(self, db: Connection, review: Review) -> None:
        self._db, self._enrolment, self._state = db, review.enrolment, review.state
        self._answers = review.selection.shared_answers
        self._includes_blocks = "blocks" in self._enrolment.study.collect
        assignments = records.get_assignments(db)
        pages = sorted(records.iterate_view_rows(db, "pages"), key=lambda page: page["opened_at"])
        self._pages = {page["id"]: page for page in pages}
        self._tasks: dict[str, list[Row]] = defaultdict(list)
        self._first_trial_pages: dict[int | None, Row] = {}
        for page in pages:
            page["condition"], page["trial"] = assignments.get(page["id"], (None, None))
            self._tasks[page["task_id"]].append(page)
            if page["trial"]:
                self._first_trial_pages.setdefault(page["trial"], page)

    def get_shared_rows(self, name: str) -> Iterator[list[Any]]:
        """Yield the rows of table `name`, with personal columns redacted per `Study.text`."""
        columns, personal = TABLES[name].columns, TABLES[name].personal_columns
        for row in self._iterate_rows(name):
            yield [self._redact_text(c, row[c]) if c in personal else row[c] for c in columns]

    def _redact_text(self, column: str, text: str | None) -> str | None:
        level = self._enrolment.study.text
        if level != "hashed" or not text:
            return text if level == "full" else None
        normalized = _NORMALIZERS.get(column, casefold_text)(text).encode()
        return hmac.digest(self._enrolment.secret.encode(), normalized, "sha256")[:8].hex()

    def _iterate_rows(self, name: str) -> Iterator[Row]:
        iterators = {
            "pages": self._iterate_page_rows,
            "tasks": self._iterate_task_rows,
            "visits": self._iterate_visit_rows,
            "trials": self._iterate_trial_rows,
            "answers": self._iterate_answer_rows,
        }
        return iterators[name]() if name in iterators else records.iterate_view_rows(self._db, name)

    def _iterate_page_rows(self) -> Iterator[Row]:
        reformulations = {
            page["id"]: classify_reformulation(previous["query"], page["query"])
            for pages in self._tasks.values()
            for previous, page in pairwise(p for p in pages if p["query"] and p["page_number"] == 1)
        }
        suggesting_ids = records.get_event_page_ids(self._db, "next_queries_shown")
        suggested_ids = records.get_event_page_ids(self._db, "next_query_followed")
        for page in self._pages.values():
            yield page | {
                "ai_answer_seconds": page["ai_answer_seconds"] if self._includes_blocks else None,
                "next_queries_shown": int(page["id"] in suggesting_ids),
                "from_next_query": int(page["id"] in suggested_ids),
                "query_terms": len(tokenize_text(page["query"])) if page["query"] else None,
                "reformulation": reformulations.get(page["id"]),
            }

    def _iterate_visit_rows(self) -> Iterator[Row]:
        shown_ranks = records.get_shown_ranks(self._db)
        for visit in records.iterate_view_rows(self._db, "visits"):
            yield visit | {
                "shown_rank": shown_ranks.get((visit["page_id"], visit["id"])),
                "block": visit["block"] if self._includes_blocks else None,
            }

    def _iterate_task_rows(self) -> Iterator[Row]:
        trials, includes_note = self._enrolment.trials, "notes" in self._enrolment.study.collect
        reported_intents = {
            row["trial"] or row["task_id"]: row["value"]
            for row in self._iterate_answer_rows()
            if row["kind"] == "intent"
        }
        for task in records.iterate_view_rows(self._db, "tasks"):
            if pages := self._tasks.get(task["id"]):
                trial = pages[0]["trial"]
                yield task | {
                    "name": next((page["query"] for page in pages if page["query"]), None),
                    "note": task["note"] if includes_note else None,
                    "condition": pages[0]["condition"],
                    "trial": trial,
                    "reported_intent": reported_intents.get(trial or task["id"]),
                    "assigned_intent": trials[trial - 1].task.intent if trial else None,
                }

    def _iterate_trial_rows(self) -> Iterator[Row]:
        enrolment, end = self._enrolment, min(self._state.at, self._enrolment.end)
        started_trials = zip(enrolment.trials, self._state.attempts, strict=False)
        for number, ((task, condition), attempt) in enumerate(started_trials, 1):
            yield {
                "trial": number,
                "task": task.id,
                "condition": condition and condition.id,
                "intent": task.intent,
                "started_at": attempt.start,
                "ended_at": attempt.end if attempt.end <= end else None,
            }

    def _find_answer_page(self, answer: Answered) -> Row:
        """Return the page of `answer`, else the first page of its trial if that came before it."""
        page = self._pages.get(answer.page) or self._first_trial_pages.get(answer.trial, {})
        return (
            page if page and (answer.page in self._pages or page["opened_at"] < answer.at) else {}
        )

    def _iterate_answer_rows(self) -> Iterator[Row]:
        conditions = {trial["trial"]: trial["condition"] for trial in self._iterate_trial_rows()}
        order = self._enrolment.conditions
        only_condition = order[0].id if len(order) == 1 else None
        for answer in self._answers:
            page, value = self._find_answer_page(answer), _format_answer(answer)
            yield {
                "at": answer.at,
                "question": answer.question,
                "kind": answer.kind,
                "value": value,
                "score": int(value) if value and answer.kind in _SCORED_KINDS else None,
                "condition": conditions.get(answer.trial) or page.get("condition", only_condition),
                "trial": answer.trial,
                "task_id": page.get("task_id"),
                "page_id": page.get("id"),
                "visit_id": answer.visit,
            }


@contextmanager
def derive_contents(review: Review) -> Iterator[BundleContents]:
    with closing(open_database(None)) as db:
        engine = _BundleEngine(db, review.enrolment)
        with open_transaction(db):
            for event in review.selection.shared_events:
                if isinstance(event, ClientEvent):
                    engine.record_event(event)
                elif not isinstance(event, Placed | Verdict):
                    # Conditions and advice record what the participant was shown.
                    log.append_events(db, [event])
        yield BundleContents(db, review)
