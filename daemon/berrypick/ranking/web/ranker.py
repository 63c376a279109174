"""Configures the reranker for web results."""

from berrypick.protocol.advice import Advice
from berrypick.protocol.fields import VerdictIntent
from berrypick.ranking.reranker import Reranker
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.policies import USER_REQUEST_POLICY, get_web_policy

WEB_RERANKER = Reranker(get_web_policy, USER_REQUEST_POLICY)


def rerank_web_results(
    context: WebRankingContext, intent: VerdictIntent, *, interleave: bool
) -> Advice:
    """Return the reranker's advice, with the hidden results and the marks for opened ones."""
    if context.page.is_structural:
        # The structural reader does not know which elements are safe to move or hide.
        ranks = context.all_ranks
        return Advice(at=context.cause.at, page=context.page.id, intent=intent, order=ranks)
    # The observers model web results, so other tabs follow only the user's own requests.
    policy_intent = "unsure" if context.page.is_vertical else intent
    advice = WEB_RERANKER.rerank_list(context, policy_intent, interleave=interleave)
    advice.intent = intent
    advice.hidden = context.hidden_ranks
    if intent != "repeat" and not advice.blind:
        advice.opened = sorted(context.match_visits(context.page.task.pages))
    return advice
