"""Parses a uBlacklist list into rules, each indexed by host and path prefix if it has them."""

import re
from collections import Counter
from collections.abc import Iterator

import msgspec
import re2

from berrypick.errors import BerrypickError
from berrypick.filter_lists.conditions import Combination, Comparison, Condition, iterate_nodes
from berrypick.filter_lists.expressions import (
    UnsupportedRuleError,
    create_regex_comparison,
    parse_expression,
)
from berrypick.store.filter_lists import (
    MAX_RULES_PER_KEY,
    FilterAction,
    FilterRule,
    list_path_prefixes,
)
from berrypick.text.hosts import parse_host

MAX_LINE_COUNT = 500_000
_MAX_LINE_LENGTH = 4000
# These bound the time to import a list, and to compile its rules that name no host.
_MAX_EXPRESSION_CHARACTERS = 5_000_000
_MAX_UNINDEXED_COMPARISONS = 5000
_MAX_REGEX_INSTRUCTIONS = 500_000

_SPECIFIER = re.compile(r"(?:@(\d*))?\s*")
_MATCH_PATTERN = re.compile(
    r"(?:<all_urls>|(\*|https?)://([^/\s]+)(/[^\s#]*))\s*(@if.*|#.*|)", re.I
)
_DOMAIN = re.compile(r"((?:[\w-]+\.)+[\w-]+)\s*(?:#.*)?")
_HOST = re.compile(r"(\*\.)?([\w.-]+)")


def _parse_host_key(text: str) -> str:
    """Return the `FilterRule.host` for the host part of a match pattern."""
    if text == "*":
        return ""
    match = _HOST.fullmatch(text)
    if not (match and (host := parse_host(match[2]))):
        raise UnsupportedRuleError('a host may have "*" only as its first label, and no port')
    return f".{host}" if match[1] else host


def _parse_path(path: str) -> Iterator[Condition]:
    prefix, wildcard, rest = path.partition("*")
    if rest.strip("*"):
        pattern = ".*".join(map(re2.escape, path.split("*")))
        yield create_regex_comparison("path", f"^{pattern}$")
    elif (prefix, wildcard) != ("/", "*"):
        yield Comparison("path", "^=" if wildcard else "=", prefix)


def _find_host_key(condition: Condition) -> str:
    """Return a `FilterRule.host` that every match of `condition` has, or "" if there is none."""
    match condition:
        case Comparison("host", "=", value):
            return value.lower()
        case Comparison("host", "$=", value) if value.startswith("."):
            return value.lower()
        case Combination("&", operands):
            return next(filter(None, map(_find_host_key, operands)), "")
    return ""


class _ListParser:
    """Counts what each line uses of the limits of one list."""

    def __init__(self) -> None:
        self._usage: Counter[str | tuple[str, str]] = Counter()

    def parse_line(self, line_number: int, line: str) -> FilterRule:
        try:
            return self._parse_rule(line_number, line)
        except UnsupportedRuleError as error:
            return FilterRule(line_number, line[:_MAX_LINE_LENGTH], error=str(error))

    def _consume_quota(self, name: str, amount: int, limit: int) -> None:
        if self._usage[name] + amount > limit:
            raise UnsupportedRuleError(f"the list has over {limit:,} {name}")
        self._usage[name] += amount

    def _parse_expression(self, text: str) -> Condition:
        self._consume_quota("characters of expressions", len(text), _MAX_EXPRESSION_CHARACTERS)
        return parse_expression(text)

    def _parse_rule(self, line_number: int, line: str) -> FilterRule:
        if len(line) > _MAX_LINE_LENGTH:
            raise UnsupportedRuleError(f"the line has over {_MAX_LINE_LENGTH:,} characters")
        specifier = _SPECIFIER.match(line)
        assert specifier
        action: FilterAction = "hide" if specifier[1] is None else "raise"
        if specifier[1] in ("", "0"):
            action = "normal"
        body = line[specifier.end() :]
        if domain := _DOMAIN.fullmatch(body):
            body = f"*://*.{domain[1]}/*"
            line = specifier[0] + body
        if pattern := _MATCH_PATTERN.fullmatch(body):
            scheme, path, suffix = (pattern[1] or "*").lower(), pattern[3] or "/*", pattern[4]
            host = _parse_host_key(pattern[2] or "*")
            conditions = list(_parse_path(path))
            if scheme != "*":
                conditions.append(Comparison("scheme", "=", scheme))
            if suffix.startswith("@"):
                conditions.append(self._parse_expression(suffix))
            path_prefix = list_path_prefixes(path.partition("*")[0])[-1] if host else ""
        else:
            conditions = [self._parse_expression(body)]
            host, path_prefix = _find_host_key(conditions[0]), ""
        condition = Combination("&", tuple(conditions))
        self._check_limits(host, path_prefix, condition)
        encoded = msgspec.json.encode(condition).decode() if conditions else None
        return FilterRule(line_number, line, action, None, host, path_prefix, encoded)

    def _check_limits(self, host: str, path_prefix: str, condition: Combination) -> None:
        comparisons = [node for node in iterate_nodes(condition) if isinstance(node, Comparison)]
        size = sum(comparison.size for comparison in comparisons)
        if not host:
            name = "comparisons in rules that name no host"
            self._consume_quota(name, len(comparisons) or 1, _MAX_UNINDEXED_COMPARISONS)
            size += sum(len(c.value) for c in comparisons if not c.size)
            self._consume_quota(
                "instructions in rules that name no host", size, _MAX_REGEX_INSTRUCTIONS
            )
            return
        self._usage[host, path_prefix] += 1
        if self._usage[host, path_prefix] > MAX_RULES_PER_KEY:
            raise UnsupportedRuleError(
                f"the list has over {MAX_RULES_PER_KEY} rules for this host and path prefix"
            )


def parse_filter_list(text: str) -> list[FilterRule]:
    """Return a rule for each distinct line but front matter, comments and blank lines.

    An unsupported line has an `error`.
    """
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text, maxsplit=MAX_LINE_COUNT + 1)]
    if len(lines) > MAX_LINE_COUNT + 1:
        raise BerrypickError(f"The list has over {MAX_LINE_COUNT:,} lines. Split it into several.")
    start = lines.index("---", 1) + 1 if lines[0] == "---" and "---" in lines[1:] else 0
    line_numbers: dict[str, int] = {}
    for line_number, line in enumerate(lines[start:], start + 1):
        if line and not line.startswith("#"):
            line_numbers.setdefault(line, line_number)
    parser = _ListParser()
    return [parser.parse_line(line_number, line) for line, line_number in line_numbers.items()]
