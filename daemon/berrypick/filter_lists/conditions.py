"""The condition of a filter rule, and its evaluation with a bound on the work done."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import msgspec

if TYPE_CHECKING:
    import re2

Operator = Literal["=", "^=", "$=", "*=", "=~"]
Variables = Mapping[str, str]

_MAX_REGEX_MEMORY_BYTES = 256 * 1024
# Costs are in RE2 instructions times bytes of text, the worst case of a match.
_COMPARISON_COST = 500


class Comparison(msgspec.Struct, frozen=True, array_like=True, tag="compare"):
    """With the operator "=~", `value` is in RE2 syntax and `size` is its instruction count."""

    variable: str
    operator: Operator
    value: str
    ignore_case: bool = False
    size: int = 0


class Combination(msgspec.Struct, frozen=True, array_like=True, tag="combine"):
    operator: Literal["&", "|", "!"]
    operands: "tuple[Comparison | Combination, ...]"


Condition = Comparison | Combination


def decode_condition(text: str) -> Condition:
    condition: Condition = msgspec.json.decode(text, type=Condition)
    return condition


def iterate_nodes(condition: Condition) -> Iterator[Condition]:
    yield condition
    if isinstance(condition, Combination):
        for operand in condition.operands:
            yield from iterate_nodes(operand)


def create_regex_options() -> "re2.Options":
    # Imported here, since most users have no regular expressions.
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    options.max_mem = _MAX_REGEX_MEMORY_BYTES
    return options


@lru_cache(maxsize=256)
def compile_regex(pattern: str) -> "re2._Regexp[str]":
    """Compile `pattern` with RE2, which matches in linear time. Raises `re2.error`."""
    import re2

    return re2.compile(pattern, create_regex_options())


def estimate_cost(condition: Condition, variables: Variables) -> int:
    """Return an upper bound on the work of `evaluate_condition`, including compilation."""
    return sum(
        _COMPARISON_COST + node.size * (50 + len(variables.get(node.variable, "")))
        for node in iterate_nodes(condition)
        if isinstance(node, Comparison)
    )


def _compare_text(comparison: Comparison, text: str) -> bool:
    value = comparison.value
    if comparison.ignore_case:
        text, value = text.lower(), value.lower()
    match comparison.operator:
        case "=":
            return text == value
        case "^=":
            return text.startswith(value)
        case "$=":
            return text.endswith(value)
        case "*=":
            return value in text
    return compile_regex(value).search(text) is not None


def evaluate_condition(condition: Condition, variables: Variables) -> bool:
    """A comparison with a variable that is not in `variables` is false."""
    if isinstance(condition, Comparison):
        text = variables.get(condition.variable)
        return text is not None and _compare_text(condition, text)
    values = (evaluate_condition(operand, variables) for operand in condition.operands)
    if condition.operator == "!":
        return not any(values)
    return all(values) if condition.operator == "&" else any(values)
