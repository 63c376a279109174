"""Runs a study in the daemon, with a second engine and log that see only in-scope events.

The participant's own log is still written, but its engine never advises on a study page: verdicts
and ranks would leak their earlier history into the bundle.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from berrypick.config.home import Home
from berrypick.engine import Engine, Treatment
from berrypick.protocol.advice import Advice
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.hints import RankingHint
from berrypick.protocol.messages import ClientEvent, LoggedEvent
from berrypick.protocol.settings import Settings
from berrypick.protocol.study import Assigned, NextQueriesShown, NextQueryFollowed
from berrypick.store import log
from berrypick.store.database import Connection, open_database, open_transaction
from berrypick.study.definition import Condition
from berrypick.study.enrolment import Enrolment, load_enrolment
from berrypick.tasks.model import Page
from berrypick.text.terms import get_query_key

_NO_CONDITION = Condition(id="none", mode="log")


class _StudyEngine(Engine):
    """An engine with the default model, whose treatment follows the current condition."""

    def __init__(self, db: Connection, enrolment: Enrolment) -> None:
        super().__init__(db, Settings(), None)
        self._enrolment = enrolment

    def get_condition(self, at: float) -> Condition:
        """Return the condition at `at` (Unix time), or one that changes nothing."""
        period = self._enrolment.get_period_at(at)
        return (period and period.condition) or _NO_CONDITION

    def configure_context(self, at: float) -> None:
        """Enable the features of the condition at `at`. Call it before each decision."""
        condition, context = self.get_condition(at), self.context
        context.uses_video_preferences = condition.video_filters
        context.offers_videos = condition.video_additions
        context.settings = replace(
            context.settings,
            fold_ai_answers=condition.fold_ai_answers,
            fold_other_blocks=condition.fold_other_blocks,
        )

    def handle_event(self, event: ClientEvent, *, advising: bool = True) -> list[LoggedEvent]:
        self.configure_context(event.at)
        return super().handle_event(event, advising=advising)

    def create_hint(self, opened: PageOpened) -> RankingHint:
        self.configure_context(opened.at)
        return super().create_hint(opened)

    def get_treatment(self, page: Page) -> Treatment:
        condition = self.get_condition(page.opened.at)
        if condition.mode == "log":
            return Treatment(advising=False, blind=True)
        interleave = condition.mode == "interleaved"
        return Treatment(True, condition.intent, interleave, condition.blind or interleave)

    def get_task_cutoff(self, at: float) -> float:
        period = self._enrolment.get_period_at(at)
        return period.start if period else 0


class Participation:
    def __init__(self, home: Home, settings: Settings) -> None:
        self.enrolment = load_enrolment(home)
        self.db = open_database(home.study.database_path)
        self.engine = _StudyEngine(self.db, self.enrolment)
        self.apply_settings(settings)
        self._write_db = open_database(home.study.database_path, timeout_seconds=2)
        self._uncommitted: list[LoggedEvent] = []
        self._suggesting_page_ids: set[str] = set()
        self._suggested_query_keys: set[str] = set()

    def apply_settings(self, settings: Settings) -> None:
        """Copy only `fetch_videos`. Other settings, such as interests, predate consent."""
        self.engine.context.settings = Settings(fetch_videos=settings.fetch_videos)

    def handle_event(self, event: ClientEvent, client: str | None) -> list[Advice | Verdict] | None:
        """Return the messages for the page, or None if `event` is not on a study page.

        Events whose `client` is None come from the dashboard, and apply to the user's own log.
        """
        page_id = getattr(event, "page", None)
        page = self.engine.task_cache.get_page(page_id) if page_id else None
        if page is None and not (
            isinstance(event, PageOpened) and event.site in self.enrolment.study.sites
        ):
            return None
        period = self.enrolment.get_period_at(event.at)
        in_scope = period and (
            page is None or period == self.enrolment.get_period_at(page.opened.at)
        )
        # After a crash between the two commits, the study's log has what the person's own lacks.
        if not (period and in_scope and client) or event.seq <= log.get_last_seq(self.db, client):
            return [] if page else None
        if isinstance(event, PageOpened) and not self.engine.task_cache.get_page(
            event.source or ""
        ):
            event = replace(event, source=None)
        logged = self.engine.handle_event(event)
        if isinstance(event, PageOpened) and logged:
            condition = period.condition.id if period.condition else None
            logged.append(
                Assigned(at=event.at, page=event.page, condition=condition, trial=period.trial)
            )
            if (query_key := get_query_key(event.query or "")) in self._suggested_query_keys:
                self._suggested_query_keys.remove(query_key)
                logged.append(NextQueryFollowed(at=event.at, page=event.page))
        self._uncommitted += logged
        # Under a forced intent, a verdict would change the label and not the order.
        forced_intent = period.condition and period.condition.intent
        return [
            e
            for e in logged
            if isinstance(e, Advice) or (isinstance(e, Verdict) and not forced_intent)
        ]

    def record_next_queries(self, page: Page, queries: list[str], at: float) -> Callable[[], None]:
        """Note that the panel of `page` showed `queries`. Return a function that commits that."""
        logged: list[LoggedEvent] = []
        period = self.enrolment.get_period_at(at)
        if queries and period and period == self.enrolment.get_period_at(page.opened.at):
            self._suggested_query_keys = set(filter(None, map(get_query_key, queries)))
            if page.id not in self._suggesting_page_ids:
                self._suggesting_page_ids.add(page.id)
                logged.append(NextQueriesShown(at=at, page=page.id))
        return partial(self._commit_events, logged, None, 0)

    def prepare_commit(self, client: str, seq: int) -> Callable[[], None]:
        """Return a function that commits the events handled since the previous call.

        The function is idempotent, and may run on another thread.
        """
        logged, self._uncommitted = self._uncommitted, []
        return partial(self._commit_events, logged, client, seq)

    def _commit_events(self, logged: list[LoggedEvent], client: str | None, seq: int) -> None:
        if logged:
            with open_transaction(self._write_db):
                if client:
                    log.advance_seq(self._write_db, client, seq)
                log.append_events(self._write_db, logged, client)
            logged.clear()

    def close(self) -> None:
        self.db.close()
        self._write_db.close()
