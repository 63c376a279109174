"""Selects the few rules without a host that can match a result, by the literals they require."""

from collections import defaultdict
from collections.abc import Sequence

import re2

from berrypick.filter_lists.conditions import (
    Combination,
    Comparison,
    Condition,
    Variables,
    create_regex_options,
)

# RE2 matches the literals of one `Filter` with one automaton, whose memory is limited.
_MAX_INSTRUCTIONS_PER_FILTER = 30_000


def _find_required_comparisons(condition: Condition) -> list[Comparison] | None:
    """Return comparisons of which one is true whenever `condition` is, or None if unknown."""
    match condition:
        case Comparison():
            return [condition]
        case Combination("&", operands):
            known = list(filter(None, map(_find_required_comparisons, operands)))
            # `$site` and `$category` are equal for all results of a page, so they select nothing.
            return min(known, key=lambda items: items[0].variable.startswith("$"), default=None)
        case Combination("|", operands):
            required = list(map(_find_required_comparisons, operands))
            return [c for items in required for c in items or ()] if all(required) else None
    return None


class ConditionPrefilter:
    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._unfiltered_indexes: set[int] = set()
        self._filters: list[tuple[str, re2.Filter, list[int]]] = []
        groups: defaultdict[tuple[str, int], list[tuple[int, str]]] = defaultdict(list)
        total_size = 0
        for index, condition in enumerate(conditions):
            if (comparisons := _find_required_comparisons(condition)) is None:
                self._unfiltered_indexes.add(index)
            for comparison in comparisons or ():
                total_size += comparison.size or len(comparison.value)
                pattern = comparison.value if comparison.size else re2.escape(comparison.value)
                key = comparison.variable, total_size // _MAX_INSTRUCTIONS_PER_FILTER
                groups[key].append((index, pattern))
        for (variable, _), patterns in groups.items():
            self._add_filter(variable, patterns)

    def _add_filter(self, variable: str, patterns: list[tuple[int, str]]) -> None:
        indexes = [index for index, _ in patterns]
        regex_filter, options = re2.Filter(), create_regex_options()
        try:
            for _, pattern in patterns:
                regex_filter.Add(pattern, options)
            regex_filter.Compile()
        except re2.error:
            self._unfiltered_indexes.update(indexes)
        else:
            self._filters.append((variable, regex_filter, indexes))

    def select_indexes(self, variables: Variables) -> list[int]:
        """Return the sorted indexes of the conditions that may be true. Runs none of them."""
        selected = set(self._unfiltered_indexes)
        for variable, regex_filter, indexes in self._filters:
            if variable in variables:
                matches = regex_filter.Match(variables[variable], potential=True)
                selected.update(indexes[match] for match in matches or ())
        return sorted(selected)
