"""A participant's enrolment: consent, pauses, progress, and the condition at each time."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from typing import Literal, NamedTuple

import msgspec
from filelock import FileLock
from msgspec import Struct, field

from berrypick.config.home import Home, write_private_file
from berrypick.durations import DAY, HOUR
from berrypick.errors import BerrypickError
from berrypick.protocol.fields import MAX_TIMESTAMP
from berrypick.store.database import open_database
from berrypick.study.definition import Condition, Study
from berrypick.study.schedule import Trial, assign_conditions, assign_trials

State = Literal["waiting", "running", "paused", "over", "withdrawn"]


class Span(Struct):
    start: float
    end: float = MAX_TIMESTAMP

    def __contains__(self, at: float) -> bool:
        return self.start <= at < self.end


class ReviewState(Struct):
    """The Unix time of the review's snapshot, and the `Enrolment.attempts` at that time."""

    at: float
    attempts: list[Span]


class ConditionPeriod(NamedTuple):
    """A continuous period under one condition. `trial` counts from 1."""

    start: float
    condition: Condition | None
    trial: int | None


def _get_local_midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


class Enrolment(Struct, kw_only=True):
    """The stored enrolment. `secret` (the HMAC key) and `code` are never exported.

    `attempts` has one span per started trial. `left_out` holds ids of excluded pages and answers.
    `saved_at` is the Unix time of the latest of `bundles`.
    """

    study: Study
    code: str
    pseudonym: str
    secret: str
    consented_at: float
    withdrawn_at: float | None = None
    pauses: list[Span] = field(default_factory=list)
    attempts: list[Span] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    left_out_words: list[str] = field(default_factory=list)
    review: ReviewState | None = None
    bundles: int = 0
    saved_at: float | None = None
    told_of_end: bool = False

    @property
    def conditions(self) -> list[Condition]:
        return assign_conditions(self.study, self.code)

    @property
    def trials(self) -> list[Trial]:
        return assign_trials(self.study, self.code)

    @property
    def start(self) -> float:
        return max(
            self.consented_at, _get_local_midnight(self.study.starts) if self.study.starts else 0
        )

    @property
    def end(self) -> float:
        study = self.study
        all_started = self.attempts and len(self.attempts) == len(self.trials)
        ends = (
            study.ends and _get_local_midnight(study.ends + timedelta(1)),
            study.days and self.start + study.days * DAY,
            all_started and self.attempts[-1].end,
            self.withdrawn_at,
        )
        return min(end for end in ends if end)

    @property
    def paused(self) -> bool:
        return bool(self.pauses) and self.pauses[-1].end == MAX_TIMESTAMP

    @property
    def next_trial_at(self) -> float | None:
        """The earliest Unix time at which the next trial may start, or None if none remains."""
        remaining = self.trials[len(self.attempts) :]
        previous_end = self.attempts[-1].end if self.attempts else self.start
        return previous_end + remaining[0].task.wait_hours * HOUR if remaining else None

    def get_state(self, now: float) -> State:
        if self.withdrawn_at:
            return "withdrawn"
        if now >= self.end:
            return "over"
        return "paused" if self.paused else "waiting" if now < self.start else "running"

    def is_active_at(self, at: float) -> bool:
        return self.start <= at < self.end and not any(at in pause for pause in self.pauses)

    def get_period_at(self, at: float) -> ConditionPeriod | None:
        """Return the period that contains `at` (Unix time), or None if nothing is recorded then."""
        # A withdrawal or an open pause applies whatever `at` is, since a clock can be set back.
        return None if self.withdrawn_at or self.paused else self.find_period(at)

    def find_period(self, at: float) -> ConditionPeriod | None:
        """Return the period that contained `at` (Unix time), whatever the current state."""
        study, study_start = self.study, self.start
        if not self.is_active_at(at):
            return None
        boundaries = [
            boundary for span in self.pauses + self.attempts for boundary in (span.start, span.end)
        ]
        start = max(boundary for boundary in (study_start, *boundaries) if boundary <= at)
        if study.tasks:
            for index, attempt in enumerate(self.attempts):
                if at in attempt:
                    return ConditionPeriod(start, self.trials[index].condition, index + 1)
            return ConditionPeriod(start, None, None) if study.between_tasks else None
        order, period_seconds = self.conditions, study.period_days * DAY
        period = int((at - study_start) // period_seconds) if len(order) > 1 else 0
        return ConditionPeriod(
            max(start, study_start + period * period_seconds), order[period % len(order)], None
        )

    def pause(self, now: float) -> None:
        if not self.paused:
            self.pauses.append(Span(now))

    def resume(self, now: float) -> None:
        if self.withdrawn_at:
            raise BerrypickError("You have withdrawn from the study, so it cannot be resumed.")
        if self.paused:
            self.pauses[-1].end = now

    def withdraw(self, now: float) -> None:
        self.withdrawn_at = self.withdrawn_at or now


def load_enrolment(home: Home) -> Enrolment:
    try:
        return msgspec.json.decode(home.enrolment_file.read_bytes(), type=Enrolment)
    except FileNotFoundError:
        raise BerrypickError("You have not joined a study.") from None
    except msgspec.DecodeError as error:
        raise BerrypickError(
            f"{home.enrolment_file} is damaged: {error}. `berrypick study delete` clears it."
        ) from error


@contextmanager
def lock_enrolment(home: Home) -> Iterator[None]:
    # Raises if there is no enrolment, before the lock file could be created.
    load_enrolment(home)
    with FileLock(f"{home.enrolment_file}.lock"):
        yield


@contextmanager
def edit_enrolment(home: Home) -> Iterator[Enrolment]:
    """Yield the enrolment under a file lock, then save it. A running daemon must then reload."""
    with lock_enrolment(home):
        enrolment = load_enrolment(home)
        yield enrolment
        write_private_file(home.enrolment_file, msgspec.json.encode(enrolment))


def validate_can_join(home: Home, study: Study, now: float) -> None:
    if home.enrolment_file.exists():
        raise BerrypickError(
            f"You are in the study “{load_enrolment(home).study.title}”. "
            "Save its bundle if you wish, and delete it before you join another."
        )
    if study.ends and date.fromtimestamp(now) > study.ends:
        raise BerrypickError(f"This study ended on {study.ends}.")


def join_study(home: Home, study: Study, code: str, now: float) -> Enrolment:
    validate_can_join(home, study, now)
    delete_study_data(home)
    open_database(home.create().study.create().database_path).close()
    pseudonym = f"p-{secrets.token_hex(5)}"
    enrolment = Enrolment(
        study=study,
        code=code.strip() or str(secrets.randbelow(10**9)),
        pseudonym=pseudonym,
        secret=secrets.token_hex(32),
        consented_at=now,
    )
    write_private_file(home.enrolment_file, msgspec.json.encode(enrolment))
    return enrolment


def delete_study_data(home: Home) -> None:
    """Delete the study's log. Requires that the enrolment is deleted and the daemon reloaded."""
    if home.study.root.exists():
        shutil.rmtree(home.study.root)
