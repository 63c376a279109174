"""The engine: events in, decisions out. Browsing, replay, import and evaluation all use it."""

from pathlib import Path
from typing import NamedTuple

from berrypick.intent.classifier import IntentClassifier
from berrypick.protocol.actions import Corrected, Noted, PreferenceEvent
from berrypick.protocol.advice import Advice, Offer
from berrypick.protocol.capture import ListRead, PageOpened, PageViewed, VisitAttended, VisitLanded
from berrypick.protocol.fields import Intent, VerdictIntent
from berrypick.protocol.hints import RankingHint
from berrypick.protocol.messages import ClientEvent, LoggedEvent
from berrypick.protocol.settings import Settings
from berrypick.protocol.video import VideoHistory, Watched
from berrypick.recommendations.hints import HintAdvisor
from berrypick.recommendations.video_advisor import VideoAdvisor
from berrypick.recommendations.web_advisor import WebAdvisor
from berrypick.store import log
from berrypick.store.database import Connection
from berrypick.store.videos import has_play
from berrypick.tasks.context import EngineContext
from berrypick.tasks.draft_page import create_draft_page
from berrypick.tasks.model import Page
from berrypick.tasks.reducer import apply_event, apply_view_totals
from berrypick.tasks.segmentation import assign_task, revise_assignment
from berrypick.tasks.site_task_cache import SiteTaskCache
from berrypick.tasks.task_cache import TaskCache


class Treatment(NamedTuple):
    """How a page is advised. `intent` overrides the verdict, and `interleave` the self-test."""

    advising: bool = True
    intent: Intent | None = None
    interleave: bool | None = None
    blind: bool = False


class _SiteState(NamedTuple):
    task_cache: SiteTaskCache
    classifier: IntentClassifier


def _get_intent(page: Page) -> VerdictIntent:
    return page.task.verdict.intent if page.task.verdict else "unsure"


class Engine:
    """Assigns tasks, classifies intent and creates advice. Time comes only from the events.

    With `advising` false, as for imported pages, it creates no advice.
    """

    def __init__(
        self,
        db: Connection,
        settings: Settings,
        models_directory: Path | None,
        *,
        advising: bool = True,
    ) -> None:
        self.task_cache = TaskCache(db)
        self.context = EngineContext(db, self.task_cache, settings, models_directory)
        self._advising = advising
        self._classifier = IntentClassifier(self.context)
        self._site_states: dict[str, _SiteState] = {}
        self._web_advisor = WebAdvisor(self.context)
        self.video_advisor = VideoAdvisor(self.context)

    def handle_event(self, event: ClientEvent, *, advising: bool = True) -> list[LoggedEvent]:
        """Return `event` and the decisions made from it, for the caller to log. Writes nothing.

        The list is empty for a duplicate, and for an event about an erased page or visit.
        """
        if isinstance(event, PageViewed):
            return self._handle_view_totals(event)
        if isinstance(event, VideoHistory):
            is_duplicate = isinstance(event, Watched) and has_play(self.context.db, event.play)
            return [] if is_duplicate else [event]
        if isinstance(event, PreferenceEvent):
            self.context.add_pending_preference(event)
        page = self.task_cache.get_page(event.page) if event.page else None
        if isinstance(event, PageOpened):
            if page:
                return []
            assignment = assign_task(self.task_cache, event, self.get_task_cutoff(event.at))
            page = self.task_cache.add_page(event, assignment)
            if self._advising:
                self._get_site_copy(page, event.at)
            return [event, assignment]
        if page is None:
            return [event] if isinstance(event, PreferenceEvent) else []
        if isinstance(event, VisitLanded | VisitAttended) and event.visit not in page.visits:
            return []
        self._apply_event(page, event)
        revisions = self._revise_task(page, event.at) if isinstance(event, ListRead) else []
        logged_events: list[LoggedEvent] = [event, *revisions, *self._update_verdict(page, event)]
        if advising and (advice := self._create_advice(page, event)):
            apply_event(page, advice)
            logged_events.append(advice)
        return logged_events

    def record_event(self, event: ClientEvent) -> list[LoggedEvent]:
        """Handle `event` and append the result to the log, in the caller's transaction."""
        logged_events = self.handle_event(event)
        log.append_events(self.context.db, logged_events)
        self.task_cache.evict_oldest()
        return logged_events

    def record_watches(self, events: list[Watched]) -> None:
        """Like `record_event` for each of `events`, whose `play` ids are distinct, as one run."""
        logged_events = [logged for event in events for logged in self.handle_event(event)]
        log.append_events(self.context.db, logged_events)

    def create_hint(self, opened: PageOpened) -> RankingHint:
        """Return what can be decided for `opened` without its list. Changes no task or page."""
        site_cache, classifier = self._get_site_state(opened.site, opened.at)
        cutoff = self.get_task_cutoff(opened.at)
        page = create_draft_page(self.task_cache, site_cache, opened, cutoff)
        treatment = self.get_treatment(page)
        if not treatment.advising:
            return RankingHint()
        return HintAdvisor(self._web_advisor, self.video_advisor).create_hint(
            page,
            lambda: treatment.intent or classifier.compute_verdict(page, opened.at).intent,
            interleave=self._should_interleave(treatment),
        )

    def get_treatment(self, page: Page) -> Treatment:
        """Return how `page` is advised. A study overrides this with its condition."""
        return Treatment(self._advising)

    def get_task_cutoff(self, at: float) -> float:
        """Return the earliest start (Unix time) of a task active at `at`. A study overrides it."""
        return 0

    def get_video_offers(self, page: Page, at: float) -> list[Offer]:
        treatment = self.get_treatment(page)
        if treatment.blind:
            return []
        site_page = self.get_site_page(page, at)
        return self.video_advisor.get_offers(
            site_page, at, treatment.intent or _get_intent(site_page)
        )

    def get_site_page(self, page: Page, at: float) -> Page:
        """Return a copy of `page` whose task and verdict depend only on its own site's history.

        Everything that the site can observe must be computed from this copy.
        """
        site_cache, classifier = self._get_site_state(page.opened.site, at)
        site_page = site_cache.get_site_page(page, self.get_task_cutoff(page.opened.at))
        site_page.task.verdict = classifier.compute_verdict(site_page, at)
        return site_page

    def _handle_view_totals(self, event: PageViewed) -> list[LoggedEvent]:
        """A short path for the most frequent event, which never causes advice."""
        page = self.task_cache.get_page(event.page)
        if page is None:
            return []
        if self._advising:
            apply_view_totals(event, page, self._get_site_copy(page, event.at))
        else:
            apply_view_totals(event, page)
        return [event, *self._update_verdict(page, event)]

    def _update_verdict(self, page: Page, event: ClientEvent) -> list[LoggedEvent]:
        """Return the new verdict, if `event` caused one."""
        verdict = self._classifier.update_verdict(page, event)
        if verdict is None:
            return []
        apply_event(page, verdict)
        return [verdict]

    def _revise_task(self, page: Page, at: float) -> list[LoggedEvent]:
        """Return the new assignment of `page`, if its list links it to an earlier search."""
        if self._advising:
            site_cache = self._get_site_state(page.opened.site, at).task_cache
            revise_assignment(site_cache, self._get_site_copy(page, at), at)
        assignment = revise_assignment(self.task_cache, page, at)
        return [assignment] if assignment else []

    def _get_site_copy(self, page: Page, at: float) -> Page:
        site_cache = self._get_site_state(page.opened.site, at).task_cache
        return site_cache.get_site_page(page, self.get_task_cutoff(page.opened.at))

    def _should_interleave(self, treatment: Treatment) -> bool:
        interleave = treatment.interleave
        return self.context.settings.self_test if interleave is None else interleave

    def _get_site_state(self, site: str, at: float) -> _SiteState:
        if site not in self._site_states:
            site_cache = SiteTaskCache(self.task_cache, site, at, self.get_task_cutoff(at))
            self._site_states[site] = _SiteState(site_cache, IntentClassifier(self.context, site))
        return self._site_states[site]

    def _apply_event(self, page: Page, event: ClientEvent) -> None:
        if self._advising:
            apply_event(self._get_site_copy(page, event.at), event)
        apply_event(page, event)
        if isinstance(event, Corrected):
            # A correction can replace one that was made on another site of the same task.
            for state in self._site_states.values():
                state.classifier.add_correction(page, event.at)

    def _create_advice(self, page: Page, event: ClientEvent) -> Advice | None:
        if isinstance(event, ListRead):
            results = event.results
        elif isinstance(event, Corrected | Noted | PreferenceEvent) and page.results:
            results = [page.results[rank] for rank in sorted(page.results)]
        else:
            return None
        advising, intent, _, blind = treatment = self.get_treatment(page)
        if not advising:
            return None
        advisor = self.video_advisor if page.on_video_site else self._web_advisor
        site_page = self.get_site_page(page, event.at)
        interleave = self._should_interleave(treatment)
        advice = advisor.create_advice(
            site_page, results, event, intent or _get_intent(site_page), interleave=interleave
        )
        task_intent = intent or _get_intent(page)
        if task_intent == "repeat" and not (page.on_video_site or advice.blind):
            advice.offers = advice.offers + self._web_advisor.get_cross_site_offers(page, advice)
        advice.asked = not isinstance(event, ListRead)
        if blind:
            advice.blind, advice.offers = True, []
        return advice
