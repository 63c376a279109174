"""Observers of how well a card matches the query, the current video or the user's interests."""

from berrypick.personalization.viewing_session import get_tried_channels
from berrypick.ranking.fusion import Evidence, EvidenceByRank, compute_weight_for_odds
from berrypick.ranking.observer import define_observer
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.ranking.video.explanations import quote_shared_terms
from berrypick.store.videos import extract_topic_terms


def _compute_promotion_weight(context: VideoRankingContext, rank: int, index: int) -> float:
    """Return the weight that puts `rank` at `index` among the promoted cards, above the rest."""
    parameters = context.parameters.relevance
    odds = parameters.min_promoted_odds + parameters.odds_bonus / (1 + index)
    return compute_weight_for_odds(odds, context.positions[rank])


def _score_search_results(context: VideoRankingContext) -> EvidenceByRank:
    """YouTube ranked these for the query, from more than their titles, so few of them move."""
    parameters, query = context.parameters.relevance, context.page.query
    scores, stems = context.score_relevance(query), extract_topic_terms(query).keys()
    # No card is close if the query and the titles are in different languages.
    if max(scores.values(), default=0) < parameters.min_close_relevance:
        return {}
    # A shelf such as "For you" was not selected by the query.
    evidence = {
        rank: Evidence(
            parameters.off_topic_shelf_weight,
            "The titles on this shelf have no word of your search.",
        )
        for rank, titles in context.shelf_titles.items()
        if scores[rank] < parameters.off_topic_relevance
        and all(stems.isdisjoint(extract_topic_terms(title)) for title in titles)
    }
    cards = [card for card in context.results if card.rank not in context.shelf_titles]
    exact = next((card for card in cards if stems <= extract_topic_terms(card.title).keys()), None)
    if (
        exact
        and len(stems) >= parameters.min_exact_match_terms
        and exact.rank in context.promotable_cards
        and all(
            scores[exact.rank] - scores[card.rank] >= parameters.min_relevance_gap
            for card in cards
            if card.rank < exact.rank
        )
    ):
        evidence[exact.rank] = Evidence(
            _compute_promotion_weight(context, exact.rank, 0),
            f"This is the first title with all of {quote_shared_terms(query, exact.title)}.",
        )
    return evidence


@define_observer("target")
def score_query_relevance(context: VideoRankingContext) -> EvidenceByRank:
    """Outside a search, promote the cards that are close to the task's query or the video."""
    if context.page.query:
        return _score_search_results(context)
    query = context.page.latest_search.query or context.subject
    scores = context.score_relevance(query) if query else {}
    evidence: EvidenceByRank = {}
    for rank, card in context.promotable_cards.items():
        is_close = scores.get(rank, 0) >= context.parameters.relevance.min_close_relevance
        if is_close and (terms := quote_shared_terms(query, card.title)):
            weight = _compute_promotion_weight(context, rank, len(evidence))
            evidence[rank] = Evidence(weight, f"Its title has {terms}, like what you looked for.")
    return evidence


@define_observer("new_voice")
def promote_new_channels(context: VideoRankingContext) -> EvidenceByRank:
    """On a watch page, promote the first related card of each channel that is new to the user."""
    known_channels = get_tried_channels(context.page.task)
    evidence: EvidenceByRank = {}
    for rank, card in context.promotable_cards.items():
        channel = context.channels.get(rank)
        if (
            rank in context.related_ranks
            and channel
            and channel not in known_channels
            and rank not in context.habit_keys
            and rank not in context.played_ranks
        ):
            known_channels.add(channel)
            terms = quote_shared_terms(context.subject, card.title)
            subject = f"Also about {terms}" if terms else "On this subject"
            weight = _compute_promotion_weight(context, rank, len(evidence))
            evidence[rank] = Evidence(weight, f"{subject}, from another channel: {channel}.")
    return evidence


@define_observer("interest")
def promote_interests(context: VideoRankingContext) -> EvidenceByRank:
    """If neither a query nor a video gives a subject, promote cards that match an interest."""
    if context.page.latest_search.query or context.page.opened.surface == "watch":
        return {}
    profile, weight = context.viewing_profile, context.parameters.relevance.interest_weight
    return {
        rank: Evidence(weight, f"This matches your interest in {interest.name}.")
        for interest in profile.get_interests(context.settings)
        for rank, card in context.promotable_cards.items()
        if rank not in context.habit_keys
        and profile.matches_interest(interest, card.title, context.channels.get(rank))
    }
