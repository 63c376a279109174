"""Fuses the observers' opinions and applies the decision thresholds."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from berrypick.intent.evidence import ABSTAIN
from berrypick.intent.parameters import FUSION
from berrypick.opinion import (
    Opinion,
    apply_recommendation,
    create_binomial_opinion,
    fuse_by_averaging,
    fuse_by_consensus,
    measure_conflict,
)
from berrypick.protocol.fields import INTENTS, Intent, VerdictIntent


class SourceConfig(NamedTuple):
    """An observer's settings. Opinions in one `correlation_group` are averaged, not summed."""

    correlation_group: str
    label: str


SOURCES = {
    "query": SourceConfig("words", "The wording of the query"),
    "note": SourceConfig("words", "Your note"),
    "signals": SourceConfig("page", "Answer boxes and site links"),
    "results": SourceConfig("page", "How alike the results are"),
    "behaviour": SourceConfig("actions", "What you opened and read"),
    "berry_picking": SourceConfig("actions", "How the queries changed"),
    "struggling": SourceConfig("actions", "Close rewordings, with short visits"),
    "video_tree": SourceConfig("actions", "The way to the first video"),
    "watching": SourceConfig("actions", "What you watched"),
    "familiar": SourceConfig("familiar", "A result that you have opened before"),
    "history": SourceConfig("history", "What you usually choose"),
    "corrections": SourceConfig("corrections", "Your corrections of similar tasks"),
}
# These observers use the user's own data, and take precedence over the others.
USER_SPECIFIC_SOURCES = ("history", "corrections")

_THRESHOLDS: dict[Intent, float] = {
    "repeat": FUSION.repeat_threshold,
    "exploratory": FUSION.exploratory_threshold,
    "lookup": FUSION.lookup_threshold,
}


class FusedOpinion(NamedTuple):
    p: dict[Intent, float]
    uncertainty: float
    conflict: float

    def decide_intent(self, previous_intent: VerdictIntent = "unsure") -> VerdictIntent:
        """Return the first intent that meets its threshold, with hysteresis for the previous."""
        # A repeat is a kind of lookup, so its probability also counts for lookup.
        support = self.p | {"lookup": self.p["lookup"] + self.p["repeat"]}
        for intent, threshold in _THRESHOLDS.items():
            margin = FUSION.hysteresis if intent == previous_intent else 0
            meets_threshold = (
                support[intent] + margin >= threshold + FUSION.conflict_penalty * self.conflict
            )
            if meets_threshold and self.uncertainty - margin <= FUSION.max_uncertainty:
                return intent
        return "unsure"


def fuse_opinions(
    opinions: Mapping[str, Opinion], trust: Mapping[str, tuple[float, float]]
) -> FusedOpinion:
    """Fuse `opinions`, which are keyed by observer id.

    `trust` has the evidence for and against an observer. One that it omits is not discounted.
    """
    by_group = defaultdict(list)
    for observer_id, opinion in opinions.items():
        discounted = (
            apply_recommendation(create_binomial_opinion(*trust[observer_id]), opinion)
            if observer_id in trust
            else opinion
        )
        by_group[SOURCES[observer_id].correlation_group].append(discounted)
    groups = {
        group: fuse_by_averaging(correlated) if len(correlated) > 1 else correlated[0]
        for group, correlated in by_group.items()
    }
    user_specific = [groups.pop(group) for group in USER_SPECIFIC_SOURCES if group in groups]
    general = list(groups.values())
    if user_specific:
        # Discount the general observers by the uncertainty of the user-specific ones.
        uncertainty = fuse_by_consensus(user_specific).uncertainty
        discount = Opinion((uncertainty, 1 - uncertainty), 0, (0.5, 0.5))
        general = [apply_recommendation(discount, opinion) for opinion in general]
    fused = fuse_by_consensus(user_specific + general or [ABSTAIN])
    p = dict(zip(INTENTS, fused.expectations, strict=True))
    return FusedOpinion(p, fused.uncertainty, measure_conflict(user_specific + general))
