"""The observer of the channels that the user has raised or lowered."""

from berrypick.ranking.fusion import Evidence, EvidenceByRank
from berrypick.ranking.observer import define_observer
from berrypick.ranking.video.context import VideoRankingContext


@define_observer("preference")
def apply_channel_levels(context: VideoRankingContext) -> EvidenceByRank:
    """Apply "raise" and "lower". "pin" and "hide" are constraints, applied after fusion."""
    parameters = context.parameters.preferences
    weights = {"raise": parameters.raise_weight, "lower": parameters.lower_weight}
    return {
        rank: Evidence(weights[level], f"You asked to {level} {context.channels[rank]}.")
        for rank, level in context.channel_levels.items()
        if level in weights
    }
