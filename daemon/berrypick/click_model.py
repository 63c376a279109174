"""A position-based click model, and the credit that a click gives to an observer's votes.

These are pure functions below `store`, because its projections apply them to every click.
`personalization.click_rates` applies them to one user's stored counts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class ClickModelParameters:
    """Stored statistics depend on these values, so a change needs a rebuild of the projections."""

    max_position: int = 20
    # The prior click rate at position n is `prior_top_click_rate / n`.
    prior_top_click_rate: float = 0.4
    # The number of exposures that the prior is worth.
    prior_exposures: float = 6
    # Each update multiplies an observer's statistics by this, so they cover about 200 updates.
    statistics_decay: float = 0.995
    # Most results are never clicked, so a click on one that was voted down is a larger error.
    wrong_demotion_errors: float = 4
    # The clicks that an observer loses when the user undoes a move that it contributed to.
    undo_penalty: float = 1


CLICK_MODEL_PARAMETERS = ClickModelParameters()


class VoteCredit(NamedTuple):
    """What one click adds to an observer's statistics."""

    clicks_above_expected: float
    error_count: float
    variance: float


def compute_click_rates(counts: Mapping[int, tuple[float, float]]) -> list[float]:
    """Return the smoothed click rate of positions 1 to `max_position`.

    `counts` maps a position to its (clicks, exposures).
    """
    parameters = CLICK_MODEL_PARAMETERS
    prior_top_clicks = parameters.prior_exposures * parameters.prior_top_click_rate
    return [
        (clicks + prior_top_clicks / position) / (exposures + parameters.prior_exposures)
        for position in range(1, parameters.max_position + 1)
        for clicks, exposures in [counts.get(position, (0, 0))]
    ]


def find_exposed_positions(
    seen_seconds: Mapping[int, float | None], clicked_rank: int
) -> dict[int, int]:
    """Return the position of each rank that the user could have clicked instead.

    `seen_seconds` maps each rank to its time on screen, in display order. If no time was measured,
    the whole list counts as exposed. The result is empty for a click below `max_position`.
    """
    order = list(seen_seconds)
    clicked_index = order.index(clicked_rank)
    if clicked_index >= CLICK_MODEL_PARAMETERS.max_position:
        return {}
    seen_indexes = [index for index, seconds in enumerate(seen_seconds.values()) if seconds]
    exposed = order[: max([clicked_index, *seen_indexes]) + 1] if seen_indexes else order
    exposed = exposed[: CLICK_MODEL_PARAMETERS.max_position]
    return {rank: position for position, rank in enumerate(exposed, 1)}


def credit_votes(
    votes: Sequence[int], click_rates: Mapping[int, float], clicked_rank: int
) -> VoteCredit | None:
    """Score one observer's `votes` (ranks, negated if against), or None if none was exposed.

    `click_rates` maps each exposed rank to the rate of its displayed position. Only clicks above
    those rates count, so a promotion gains nothing from position bias.
    """
    signs = {abs(vote): 1 if vote > 0 else -1 for vote in votes if abs(vote) in click_rates}
    if not signs:
        return None
    total_rate = sum(click_rates.values())
    expected = sum(sign * click_rates[rank] for rank, sign in signs.items()) / total_rate
    variance = sum(click_rates[rank] for rank in signs) / total_rate - expected**2
    outcome = signs.get(clicked_rank, 0)
    error_count = (
        CLICK_MODEL_PARAMETERS.wrong_demotion_errors
        if outcome < 0
        else int(outcome < max(signs.values()))
    )
    return VoteCredit(outcome - expected, error_count, variance)
