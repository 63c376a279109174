"""Observers of the user's note: the five representations of a need in Lioma et al."""

import re
from math import copysign, expm1, log1p
from statistics import fmean

from berrypick.opinion import create_binomial_opinion
from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.result_text import extract_stems
from berrypick.ranking.web.context import WebRankingContext
from berrypick.text.terms import is_unspaced
from berrypick.text.vectors import embed_text

# A negation counts only at the start of a clause: "a car that will not start" excludes nothing.
EXCLUSION_PATTERN = re.compile(
    r"(?:^|[,;.(]\s*|\bbut\s+)(?:not(?! sure| only)|no(?! idea)|except|excluding)\s+([^,;.()]+)"
    r"|(?<!\S)-([^\W\d]\w+)",
    re.I,
)


def _compute_log_odds(context: WebRankingContext, text: str) -> dict[int, float]:
    """Return each result's similarity to `text` in log-odds, centred on the list's mean."""
    parameters, text_stems = context.parameters.note, extract_stems(text)
    matches = {rank: stems & text_stems for rank, stems in context.stems.items()}
    idf = {
        stem: log1p(len(matches) / sum(stem in stems for stems in matches.values()))
        for stem in frozenset().union(*matches.values())
    }
    # Sorted, so that the floating-point sums do not depend on the hash seed.
    total_idf = sum(sorted(idf.values())) or 1
    shares = {
        rank: sum(sorted(map(idf.__getitem__, stems))) / total_idf
        for rank, stems in matches.items()
    }
    if is_unspaced(text):
        # The embedding model covers scripts without spaces poorly.
        coefficient = parameters.semantic_coefficient * parameters.unspaced_fraction
        scores = {rank: coefficient * share for rank, share in shares.items()}
    else:
        text_vector = embed_text(text)
        scores = {
            rank: parameters.semantic_coefficient * float(context.vectors[rank] @ text_vector)
            + parameters.lexical_coefficient * share
            for rank, share in shares.items()
        }
    mean = fmean(scores.values())
    return {rank: score - mean for rank, score in scores.items()}


def _match_text(
    context: WebRankingContext, text: str, label: str, scale: float = 1
) -> EvidenceByRank:
    """Score the results against `text`, with weights times `scale`. Reasons call it `label`."""
    if not (text.strip() and context.stems):
        return {}
    parameters = context.parameters.note
    text = text[: parameters.max_characters]
    positive_text = EXCLUSION_PATTERN.sub(" ", text)
    evidence = {}
    for rank, log_odds in _compute_log_odds(context, positive_text).items():
        weight = scale * copysign(expm1(min(abs(log_odds), parameters.max_log_odds)), log_odds)
        relation = "closer to" if weight > 0 else "further from"
        evidence[rank] = Evidence(weight, f"This is {relation} {label} than the other results.")
    penalty = Evidence(-scale * expm1(-parameters.exclusion_log_odds), "Your note rules this out.")
    for clause, word in EXCLUSION_PATTERN.findall(text):
        excluded = (
            extract_stems(clause or word) - extract_stems(positive_text) - context.query_stems
        )
        if excluded:
            evidence |= {
                rank: penalty for rank, stems in context.stems.items() if excluded <= stems
            }
    return evidence


@define_observer("what")
def match_note_what(context: WebRankingContext) -> EvidenceByRank:
    return _match_text(context, context.note.what, "your note")


@define_observer("keywords")
def match_note_keywords(context: WebRankingContext) -> EvidenceByRank:
    return _match_text(context, context.note.keywords, "your keywords")


@define_observer("why")
def match_note_why(context: WebRankingContext) -> EvidenceByRank:
    """Abstain if the note has an ideal answer, which `why` then recommends instead."""
    if context.note.ideal_answer.strip():
        return {}
    scale = context.parameters.note.why_scale
    return _match_text(context, context.note.why, "your reason for searching", scale)


@define_observer("ideal_answer")
def match_note_ideal_answer(context: WebRankingContext) -> EvidenceByRank:
    """Match `ideal_answer`, discounted by its similarity to `why`: the paper's dependent pair."""
    note, parameters = context.note, context.parameters.note
    evidence = _match_text(context, note.ideal_answer, "your ideal answer")
    if not (evidence and note.why.strip()):
        return evidence
    cosine = max(0.0, float(embed_text(note.why) @ embed_text(note.ideal_answer)))
    recommendation = create_binomial_opinion(
        parameters.min_recommendation_evidence
        + parameters.recommendation_evidence_per_cosine * cosine,
        0,
    )
    return {rank: item._replace(recommendation=recommendation) for rank, item in evidence.items()}


@define_observer("background")
def match_note_background(context: WebRankingContext) -> EvidenceByRank:
    """Match `background`. It causes topic drift, so it is weak unless `background_matters`."""
    scale = 1 if context.note.background_matters else context.parameters.note.background_scale
    return _match_text(context, context.note.background, "your background", scale)
