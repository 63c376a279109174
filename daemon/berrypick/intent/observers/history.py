"""Evidence from re-finding: the probability that the user clicks a result again."""

from berrypick.intent.evidence import ABSTAIN, create_intent_opinion
from berrypick.intent.parameters import HISTORY
from berrypick.opinion import Opinion
from berrypick.personalization.refinding import RefindingCandidate, get_best_candidate
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.text.urls import canonicalize_url


def _count_deviations(search: Page, candidate: RefindingCandidate) -> int:
    """Return the number of visits from `search` that bounced or did not open `candidate`."""
    count = 0
    for visit in search.visits.values():
        same_rank = candidate.rank is not None and visit.opened.rank == candidate.rank
        count += visit.bounced or not (
            same_rank or canonicalize_url(visit.url) == candidate.click.url_key
        )
    return count


def observe_history(context: EngineContext, page: Page) -> Opinion:
    search = page.latest_search
    candidate = get_best_candidate(context.db, search)
    if candidate is None or not candidate.is_usual:
        return ABSTAIN
    probability = min(candidate.probability, HISTORY.max_probability)
    odds = (
        probability
        / (1 - probability)
        * HISTORY.deviation_decay ** _count_deviations(search, candidate)
    )
    return create_intent_opinion(repeat=HISTORY.evidence_at_even_odds * odds)


def observe_familiar_result(context: EngineContext, page: Page) -> Opinion:
    """Return weak evidence for a previously clicked result that is not the usual one."""
    candidate = get_best_candidate(context.db, page.latest_search)
    if candidate is None or candidate.rank is None or candidate.is_usual:
        return ABSTAIN
    return create_intent_opinion(
        lookup=HISTORY.familiar_lookup_evidence,
        repeat=HISTORY.familiar_repeat_weight * candidate.probability,
    )
