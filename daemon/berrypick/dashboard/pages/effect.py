"""The "Did it help?" page: the use of the history card, the outcomes of advice, the self-test."""

from berrypick.dashboard.pages import PageRequest, TemplateValues, register_page
from berrypick.durations import DAY
from berrypick.evaluation.ranking_effect import measure_ranking_effect
from berrypick.store.history_card import count_card_outcomes

_PERIOD_DAYS = 90
_MIN_READ_SECONDS = 30


@register_page("effect")
def _build_effect_page(request: PageRequest) -> TemplateValues:
    since = request.now - _PERIOD_DAYS * DAY
    return measure_ranking_effect(request.db, since)._asdict() | {
        "days": _PERIOD_DAYS,
        "card": count_card_outcomes(request.db, since, _MIN_READ_SECONDS),
        "min_read_seconds": _MIN_READ_SECONDS,
    }
