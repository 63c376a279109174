"""Updates each task's verdict as its events arrive."""

from functools import cached_property, partial

from berrypick.intent import user_model
from berrypick.intent.berry_picking import (
    COLUMNS,
    Features,
    compute_task_features,
    get_search_steps,
)
from berrypick.intent.evidence import IntentObserver
from berrypick.intent.fusion import fuse_opinions
from berrypick.intent.observers import published_models, query_text, video_behaviour
from berrypick.intent.observers.behaviour import observe_behaviour
from berrypick.intent.observers.corrections import CorrectionObserver
from berrypick.intent.observers.history import observe_familiar_result, observe_history
from berrypick.intent.observers.results import observe_results, observe_signals
from berrypick.intent.observers.struggling import observe_struggling
from berrypick.intent.parameters import RECLASSIFICATION
from berrypick.intent.triggers import should_reclassify
from berrypick.opinion import Opinion
from berrypick.protocol.actions import Corrected
from berrypick.protocol.capture import ListRead, PageViewed, VisitAttended
from berrypick.protocol.decisions import Verdict
from berrypick.protocol.fields import INTENTS, Event
from berrypick.protocol.video import Played
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page


def _get_last_use_time(page: Page) -> float:
    return next((visit.opened.at for visit in reversed(page.visits.values())), page.opened.at)


def _has_verdict_changed(new: Verdict, old: Verdict) -> bool:
    shift = max(abs(new.p[intent] - old.p[intent]) for intent in INTENTS)
    features_changed = new.berry_picking != old.berry_picking
    return (
        new.intent != old.intent
        or shift >= RECLASSIFICATION.min_probability_change
        or features_changed
    )


class IntentClassifier:
    def __init__(self, context: EngineContext, site: str | None = None) -> None:
        """With `site`, classify that site's `SiteTask`s and use no data from other sites."""
        self._context = context
        self._site = site
        self._corrections = CorrectionObserver(context.db, site)

    @cached_property
    def _model(self) -> user_model.UserModel:
        # The user model is trained on the queries of all sites.
        return user_model.UserModel(
            None if self._site else user_model.load_user_parameters(self._context.models_directory)
        )

    def add_correction(self, page: Page, at: float) -> None:
        self._corrections.add_correction(page, at)

    def _run_observers(self, page: Page, features: Features) -> dict[str, Opinion]:
        # The keys are observer ids, which are stored in verdicts and in the user model.
        observers: dict[str, IntentObserver] = {
            "query": partial(query_text.observe_query, self._model),
            "note": query_text.observe_note,
            "signals": observe_signals,
            "results": observe_results,
            "behaviour": observe_behaviour,
            "berry_picking": partial(published_models.observe_berry_picking, features),
            "struggling": observe_struggling,
            "video_tree": published_models.observe_video_tree,
            "watching": video_behaviour.observe_video_behaviour,
            "familiar": observe_familiar_result,
            "history": observe_history,
            "corrections": self._corrections.observe_page,
        }
        same_query = self._corrections.find_same_query_correction(page)
        if same_query and same_query.intent != "repeat":
            # The user corrected this query to another intent, which overrides the click history.
            del observers["history"]
        opinions = {name: observe(self._context, page) for name, observe in observers.items()}
        if not opinions["struggling"].is_vacuous:
            # These two would count the failed attempts as exploration.
            del opinions["behaviour"], opinions["berry_picking"]
        return {name: opinion for name, opinion in opinions.items() if not opinion.is_vacuous}

    def compute_verdict(self, page: Page, at: float) -> Verdict:
        """Return the verdict for the task of `page` at Unix time `at`, even if it is unchanged."""
        task = page.task
        features = compute_task_features(get_search_steps(task))
        opinions = self._run_observers(page, features)
        fused = fuse_opinions(opinions, self._model.trust)
        previous_intent = (
            task.verdict.intent if task.verdict and not task.verdict.corrected else "unsure"
        )
        correction = task.correction
        feature_values = [round(features[column], 2) for column in COLUMNS]
        return Verdict(
            at=at,
            page=page.id,
            task=task.id,
            intent=correction or fused.decide_intent(previous_intent),
            p={i: float(i == correction) if correction else round(fused.p[i], 4) for i in INTENTS},
            uncertainty=0 if correction else round(fused.uncertainty, 2),
            conflict=round(fused.conflict, 2),
            observers={
                name: [round(mass, 2) for mass in (*opinion.beliefs, opinion.uncertainty)]
                for name, opinion in opinions.items()
            },
            model=self._model.version,
            corrected=correction is not None,
            berry_picking=feature_values if any(feature_values) else [],
        )

    def update_verdict(self, page: Page, event: Event) -> Verdict | None:
        """Return the task's verdict after `event`, or None if it has not changed significantly."""
        is_first_list = isinstance(event, ListRead) and "list" not in page.classified_totals
        if not should_reclassify(page, event):
            return None
        if isinstance(event, Corrected):
            self.add_correction(page, event.at)
        # Use the last active page, or two tabs' running totals would alternate the verdict.
        is_running_total = isinstance(event, PageViewed | VisitAttended | Played)
        active_page = (
            max(reversed(page.task.pages), key=_get_last_use_time) if is_running_total else page
        )
        verdict, previous = self.compute_verdict(active_page, event.at), page.task.verdict
        always_record = is_first_list or isinstance(event, Corrected)
        if always_record or previous is None or _has_verdict_changed(verdict, previous):
            return verdict
        return None
