"""Constructors of opinions over the three intents."""

from collections.abc import Callable

from berrypick.intent.parameters import FUSION, QUERY_TEXT
from berrypick.opinion import Opinion, create_opinion
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page

IntentObserver = Callable[[EngineContext, Page], Opinion]


def create_intent_opinion(
    *, lookup: float = 0, exploratory: float = 0, repeat: float = 0
) -> Opinion:
    """Return the opinion with the given evidence for each intent.

    Without other evidence, 1 is just enough for a lookup or exploratory verdict, and 3 for repeat.
    """
    return create_opinion((lookup, exploratory, repeat), FUSION.base_rates)


ABSTAIN = create_intent_opinion()


def probability_to_opinion(exploratory_probability: float) -> Opinion:
    """Return the opinion with the least evidence that has these odds. It is vacuous at 0.5."""
    p = 0.5 + QUERY_TEXT.reliability * (exploratory_probability - 0.5)
    odds = p / (1 - p)
    return (
        create_intent_opinion(exploratory=odds - 1)
        if odds > 1
        else create_intent_opinion(lookup=1 / odds - 1)
    )
