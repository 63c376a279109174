"""Applies the stored filter lists to results. Its time does not grow with the number of hosts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from urllib.parse import urlsplit

from berrypick.filter_lists.conditions import (
    Combination,
    Condition,
    Variables,
    decode_condition,
    estimate_cost,
    evaluate_condition,
)
from berrypick.protocol.capture import PageOpened, Result
from berrypick.store import filter_lists as store
from berrypick.store.database import Connection
from berrypick.store.filter_lists import FilterAction
from berrypick.text.hosts import parse_host
from berrypick.text.urls import list_parent_domains

# In the unit of `estimate_cost`. A budget, unlike a timeout, keeps the engine deterministic.
_MAX_COST_PER_RESULT = 1_000_000
_MAX_COST_PER_PAGE = 10_000_000
_ALWAYS = Combination("&", ())

_Rule = tuple[FilterAction, Condition]


def _load_rules(db: Connection, host: str, path: str = "") -> Iterator[_Rule]:
    for action, condition in store.get_rule_conditions(db, host, path):
        yield action, decode_condition(condition) if condition else _ALWAYS


class _UnindexedRules:
    """The rules that name no host."""

    def __init__(self, db: Connection) -> None:
        self._rules = list(_load_rules(db, ""))
        if self._rules:
            from berrypick.filter_lists.prefilter import ConditionPrefilter

            self._prefilter = ConditionPrefilter([condition for _, condition in self._rules])

    def select_rules(self, variables: Variables) -> Iterator[_Rule]:
        if self._rules:
            yield from map(self._rules.__getitem__, self._prefilter.select_indexes(variables))


@lru_cache(maxsize=1)
def _load_unindexed_rules(db: Connection, _revisions: tuple[str, ...]) -> _UnindexedRules:
    return _UnindexedRules(db)


def _create_variables(result: Result, page: PageOpened) -> Variables | None:
    """Return the variables of `result`, or None if its URL has no host."""
    if "://" not in result.url or not (host := parse_host(result.url)):
        return None
    parts = urlsplit(result.url.strip())
    variables = {
        "url": result.url,
        "title": result.title,
        "scheme": parts.scheme,
        "host": host,
        "$site": page.site,
        "$category": "web" if page.surface == "search" else page.surface,
    }
    if not result.host_only:
        variables["path"] = (parts.path or "/") + (parts.query and f"?{parts.query}")
    return variables


def _list_host_keys(host: str) -> list[str]:
    return [host, *(f".{domain}" for domain in list_parent_domains(host))]


def _decide_action(rules: Iterator[_Rule], variables: Variables, budget: int) -> FilterAction:
    """Combine the matching `rules`: "raise" overrides "normal", which overrides "hide".

    Conditions past `budget` are not evaluated. Such an exception counts as matching, and any other
    rule as not, so that a result is never hidden by mistake.
    """
    actions: set[FilterAction] = set()
    for action, condition in rules:
        if action in actions:
            continue
        if budget >= 0:
            budget -= estimate_cost(condition, variables)
        if budget >= 0 or condition is _ALWAYS:
            if evaluate_condition(condition, variables):
                actions.add(action)
        elif action != "hide":
            actions.add("normal")
    if "raise" in actions:
        return "raise"
    return "hide" if "hide" in actions and "normal" not in actions else "normal"


def match_filter_lists(
    db: Connection, results: Sequence[Result], page: PageOpened
) -> dict[int, FilterAction]:
    """Return "hide" or "raise" by rank, for the `results` of `page` that the lists affect."""
    if not (results and (revisions := store.get_filter_revisions(db))):
        return {}
    unindexed_rules = _load_unindexed_rules(db, revisions)
    variables_by_rank = {r.rank: found for r in results if (found := _create_variables(r, page))}
    host_keys = {rank: _list_host_keys(v["host"]) for rank, v in variables_by_rank.items()}
    ruled_hosts = store.find_ruled_hosts(db, set(chain(*host_keys.values())))
    budget = min(_MAX_COST_PER_RESULT, _MAX_COST_PER_PAGE // len(results))
    actions: dict[int, FilterAction] = {}
    for rank, variables in variables_by_rank.items():
        indexed_rules = (
            rule
            for key in host_keys[rank]
            if key in ruled_hosts
            for rule in _load_rules(db, key, variables.get("path", ""))
        )
        rules = chain(indexed_rules, unindexed_rules.select_rules(variables))
        if (action := _decide_action(rules, variables, budget)) != "normal":
            actions[rank] = action
    return actions
