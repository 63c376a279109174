"""The review: a snapshot of the study's log that the participant reads, and that is then sealed.

The snapshot is an event log in the home, so erasure applies to it as to the original.
"""

from collections import defaultdict
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Note, Noted
from berrypick.protocol.study import Answered, NextQueriesShown, NextQueryFollowed
from berrypick.store import log
from berrypick.store import study as records
from berrypick.store.database import open_database, open_transaction
from berrypick.store.read_only import open_snapshot
from berrypick.store.rebuild import lock_staging_directory
from berrypick.store.study import Row
from berrypick.study.enrolment import (
    Enrolment,
    ReviewState,
    edit_enrolment,
    load_enrolment,
    lock_enrolment,
)
from berrypick.study.prompts import NOTE_LABELS, get_choices, get_question_text
from berrypick.study.selection import EventSelection

MAX_LEFT_OUT_WORDS = 200
MAX_WORD_LENGTH = 1000
_NOTE_PREFIXES = [("what", ""), *((name, f"{label} ") for name, label in NOTE_LABELS.items())]

# Rows by table name.
PageDetails = dict[str, list[Row]]


class AnswerDescription(NamedTuple):
    """An answer as the participant saw and gave it. `subject` is what it concerns, if anything."""

    question: str
    text: str
    subject: str


def _get_snapshot_path(home: Home) -> Path:
    return home.study.root / "review.db"


def describe_note(note: Note) -> str:
    parts = (f"{label}{text}" for name, label in _NOTE_PREFIXES if (text := getattr(note, name)))
    return "\n".join(parts)


class Review:
    """The snapshot, with the participant's current choices and exclusions applied."""

    def __init__(self, home: Home) -> None:
        self._home = home
        with lock_enrolment(home):
            self.enrolment = load_enrolment(home)
            if not (self.enrolment.review and _get_snapshot_path(home).exists()):
                raise BerrypickError("No review is open. Begin one on the Study page.")
            self.state = self.enrolment.review
            with open_snapshot(_get_snapshot_path(home)) as db:
                events = records.iterate_events(db)
                self.selection = EventSelection(events, self.enrolment, home.load_settings())
                self.clock_jump_count = records.count_clock_jumps(db)
                self._item_ids = records.get_item_ids(db)
                self._visit_titles = records.get_visit_titles(db)

    def compute_digest(self) -> str:
        """Return a hash of all that the rows of the bundle derive from."""
        inputs = (self.selection.shared_events, self.selection.shared_answers, self.state.attempts)
        return sha256(msgspec.json.encode(inputs)).hexdigest()

    def describe_later_items(self) -> str:
        """Return the counts of what was recorded after the snapshot, or "" if nothing was."""
        with open_snapshot(self._home.study.database_path) as db:
            current_ids = records.get_item_ids(db)
        return ", ".join(
            f"{count:,} {noun}{'s' * (count != 1)}"
            for noun, ids in current_ids.items()
            if (count := len(ids - self._item_ids[noun]))
        )

    def get_page_name(self, page_id: str) -> str:
        page = self.selection.pages[page_id]
        return page.query or f"{page.site}: {page.surface}"

    def get_page_details(self, page_ids: list[str]) -> dict[str, PageDetails]:
        """Return the shared rows of `page_ids`, from the same projections as the bundle's."""
        details: dict[str, PageDetails] = {page_id: defaultdict(list) for page_id in page_ids}
        events = [e for e in self.selection.shared_events if getattr(e, "page", "") in details]
        study = self.enrolment.study
        with closing(open_database(None)) as db:
            with open_transaction(db):
                log.append_events(db, events)
            for name, table in study.tables.items():
                for row in records.iterate_view_rows(db, name) if table.page else ():
                    details[row[table.page]][name].append(row)
        for event in events if "notes" in study.collect else ():
            if isinstance(event, Noted) and (text := describe_note(event.note)):
                details[event.page]["notes"].append({"text": text})
        for event in events:
            if isinstance(event, NextQueriesShown | NextQueryFollowed):
                details[event.page][str(event.__struct_config__.tag)].append({})
        return details

    def describe_answer(self, answer: Answered) -> AnswerDescription:
        question = next(q for q in self.enrolment.study.questions if q.id == answer.question)
        if isinstance(answer.value, Note):
            text = describe_note(answer.value)
        elif answer.value is None:
            text = "(skipped)"
        else:
            text = dict(get_choices(question)).get(answer.value, answer.value)
        subjects = []
        if answer.trial:
            task = self.enrolment.trials[answer.trial - 1].task
            subjects.append(f"task {answer.trial}, “{task.prompt}”")
        if title := self._visit_titles.get((answer.page, answer.visit or "")):
            subjects.append(f"the result “{title}”")
        if answer.page in self.selection.pages:
            subjects.append(f"the search “{self.get_page_name(answer.page)}”")
        return AnswerDescription(get_question_text(question), text, "; ".join(subjects))


def start_review(home: Home, now: float) -> None:
    """Replace the snapshot with the study's current log."""
    # The staging lock prevents a copy that a concurrent erasure would miss.
    with edit_enrolment(home) as enrolment, lock_staging_directory(home):
        records.copy_log(home.study.database_path, _get_snapshot_path(home))
        enrolment.review = ReviewState(now, enrolment.attempts)


def leave_out_word(enrolment: Enrolment, word: str) -> None:
    """Leave the pages and answers that mention `word` out of every later bundle."""
    if not word.strip() or len(word) > MAX_WORD_LENGTH:
        raise BerrypickError(f"Give a word or phrase of 1 to {MAX_WORD_LENGTH:,} characters.")
    if word not in enrolment.left_out_words:
        if len(enrolment.left_out_words) >= MAX_LEFT_OUT_WORDS:
            raise BerrypickError(f"At most {MAX_LEFT_OUT_WORDS} words can be left out.")
        enrolment.left_out_words.append(word)
