"""The probability that an earlier click is repeated, given the sessions of related queries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from berrypick.store.history import ClickRecord
from berrypick.tasks.model import BOUNCE_SECONDS
from berrypick.text.query_relation import QueryRelation
from berrypick.text.urls import get_path, is_root_url


class RepeatRates(NamedTuple):
    """For a target chosen in the latest session only, in it and before, and only before it."""

    once: float
    repeatedly: float
    superseded: float


# Measured on a real three-month log: see docs/ranking-method.md. It has no row for unrelated
# queries, which get the lowest one.
REPEAT_RATES: dict[QueryRelation, RepeatRates] = {
    "same": RepeatRates(0.55, 0.92, 0.10),
    "adds": RepeatRates(0.19, 0.24, 0.03),
    "removes": RepeatRates(0.16, 0.33, 0.06),
    "overlaps": RepeatRates(0.05, 0.12, 0.02),
    "unrelated": RepeatRates(0.05, 0.12, 0.02),
}


@dataclass(frozen=True)
class RepeatParameters:
    """Adjustments for cases that `REPEAT_RATES` pools. These are assumed, not measured."""

    # The probability that a visit shorter than `BOUNCE_SECONDS` met the need.
    bounce_satisfaction: float = 0.3
    # Scales `once` for a news page, one of several choices, or a choice that replaced another.
    weak_choice_factor: float = 0.5
    # A target chosen in this many consecutive sessions survives one deviation.
    established_session_count: int = 3


_PARAMETERS = RepeatParameters()
_DATE_PATTERN = re.compile(r"(?<!\d)20\d\d[/-]?(?:0[1-9]|1[0-2]|[a-z]{3})[/-]?[0-3]\d(?!\d)")

Target = int | str
"""The rank of a listed result, or the canonical URL of an unlisted one."""
SessionChoices = dict[Target, ClickRecord]


def _is_bounce(click: ClickRecord) -> bool:
    return click.seconds is not None and click.seconds < BOUNCE_SECONDS


def _is_transient(click: ClickRecord, is_news: bool) -> bool:
    is_dated = _DATE_PATTERN.search(get_path(click.url)) is not None
    return is_dated or (is_news and not is_root_url(click.url))


def _is_established(target: Target, sessions: Sequence[SessionChoices]) -> bool:
    count = _PARAMETERS.established_session_count
    return sum(target in session for session in sessions[1 : 1 + count]) == count


def estimate_repeat_probability(
    target: Target, sessions: Sequence[SessionChoices], relation: QueryRelation, *, is_news: bool
) -> float:
    """Return P(`target` is clicked now). `sessions` are those with `relation`, newest first."""
    rates, latest = REPEAT_RATES[relation], sessions[0]
    clicks = [session[target] for session in sessions if target in session]
    satisfaction = 1 - prod(
        1 - _PARAMETERS.bounce_satisfaction if _is_bounce(click) else 0 for click in clicks
    )
    if target not in latest:
        rate = rates.once if _is_established(target, sessions) else rates.superseded
    elif len(clicks) > 1:
        rate = rates.repeatedly
    else:
        has_rival = any(
            other != target and not _is_bounce(click)
            for session in sessions[:2]
            for other, click in session.items()
        )
        is_weak = has_rival or _is_transient(clicks[0], is_news)
        rate = rates.once * (_PARAMETERS.weak_choice_factor if is_weak else 1)
    return rate * satisfaction
