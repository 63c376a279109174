"""Observers of the user's note. They apply under every intent."""

from berrypick.ranking.fusion import Evidence, EvidenceByRank, compute_weight_for_odds
from berrypick.ranking.observer import define_observer
from berrypick.ranking.video.context import VideoRankingContext
from berrypick.ranking.video.explanations import quote_shared_terms


@define_observer("note_exclusion")
def demote_excluded_videos(context: VideoRankingContext) -> EvidenceByRank:
    weight = context.parameters.note.exclusion_weight
    return {
        rank: Evidence(weight, f"Your note rules out “{phrase}”.")
        for rank, phrase in context.note_exclusions.items()
    }


@define_observer("what")
def promote_note_matches(context: VideoRankingContext) -> EvidenceByRank:
    """Promote the cards that match the note clearly better than the list's median card."""
    text, parameters = context.note.text, context.parameters.note
    if not (text.strip() and context.results):
        return {}
    scores = context.score_relevance(text)
    median = sorted(scores.values())[(len(scores) - 1) // 2]
    evidence = {}
    for rank, card in context.promotable_cards.items():
        margin = scores[rank] - median
        if scores[rank] >= parameters.min_relevance and margin >= parameters.min_margin:
            terms = quote_shared_terms(text, card.title)
            evidence[rank] = Evidence(
                compute_weight_for_odds(
                    parameters.odds_per_margin * margin, context.positions[rank]
                ),
                f"Its title has {terms}, from your note."
                if terms
                else "Its title is close in meaning to your note.",
            )
    return evidence


@define_observer("note_length")
def demote_wrong_lengths(context: VideoRankingContext) -> EvidenceByRank:
    """Demote brief videos if the note asks for depth, and long ones if it asks for brevity."""
    length, parameters = context.note.length, context.parameters.note
    evidence = {}
    for card in context.results:
        video = card.video
        if not video or (video.shelf and not video.short):
            continue
        is_brief = video.short or 0 < (video.duration or 0) < parameters.max_brief_seconds
        if length == "long" and is_brief:
            minutes = parameters.max_brief_seconds // 60
            reason = f"Your note asks for depth, and this is under {minutes} minutes."
        elif length == "brief" and (video.duration or 0) > parameters.min_long_seconds:
            minutes = parameters.min_long_seconds // 60
            reason = f"Your note asks for brevity, and this is over {minutes} minutes."
        else:
            continue
        evidence[card.rank] = Evidence(parameters.wrong_length_weight, reason)
    return evidence
