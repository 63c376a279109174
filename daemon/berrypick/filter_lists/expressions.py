"""Parses uBlacklist expressions, such as `host $= ".example" & !title/sale/i`."""

import re
from functools import cache
from typing import get_args

import re2
from lark import Lark, Token, Tree, UnexpectedInput

from berrypick.errors import BerrypickError
from berrypick.filter_lists.conditions import (
    Combination,
    Comparison,
    Condition,
    Operator,
    compile_regex,
)

_GRAMMAR = r"""
?start: any | "@if" "(" any ")" -> guard
?any: all ("|" all)*
?all: operand ("&" operand)*
?operand: "!" operand -> negation
    | "(" any ")"
    | VARIABLE OPERATOR STRING [IGNORE_CASE] -> string_comparison
    | [VARIABLE "=~"?] REGEX -> regex_comparison

VARIABLE: /\$?[A-Za-z_]\w*/
OPERATOR: /[$*^]?=(?!~)/
IGNORE_CASE: /[iI]/
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/
REGEX: /\/(\\.|\[(\\.|[^\]\\])*\]|[^\/\\\[])+\/[imsu]*/
%ignore /[ \t]+|#.*/
"""
_VARIABLES = {name: name for name in ("url", "title", "scheme", "host", "path")} | {
    "u": "url",
    "t": "title",
    "$site": "$site",
    "$category": "$category",
}
_OPERATORS: dict[str, Operator] = {operator: operator for operator in get_args(Operator)}
_MAX_DEPTH = 32
_MAX_REGEX_INSTRUCTIONS = 5000
_ESCAPE = re.compile(
    r"\\(?:u(?P<pair>d[89ab][\da-f]{2}\\ud[c-f][\da-f]{2})|u\{(?P<braced>[\da-f]{1,5})\}"
    r"|(?P<fixed>u[\da-f]{4}|x[\da-f]{2})|(?P<property>p\{)(?:script|sc|gc)=|(?P<character>.))",
    re.I,
)
_CONTROL_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


class UnsupportedRuleError(BerrypickError):
    """The message is the reason shown beside the line."""


@cache
def _create_parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _decode_code_point(escape: re.Match[str]) -> str | None:
    if escape["pair"]:
        return bytes.fromhex(escape["pair"][:4] + escape["pair"][6:]).decode("utf-16-be")
    digits = escape["braced"] or (escape["fixed"] or "")[1:]
    if digits and 0xD800 <= int(digits, 16) <= 0xDFFF:
        raise UnsupportedRuleError(f"{escape[0]} is an unpaired surrogate")
    return chr(int(digits, 16)) if digits else None


def _decode_string_escape(escape: re.Match[str]) -> str:
    return _decode_code_point(escape) or _CONTROL_ESCAPES.get(escape[0][1:], escape[0][1:])


def _translate_regex_escape(escape: re.Match[str]) -> str:
    """Return the RE2 form of a JavaScript `escape`."""
    if character := _decode_code_point(escape):
        return f"\\x{{{ord(character):x}}}"
    if escape["property"]:
        return f"\\{escape['property']}"
    return escape[0] if escape[0].isascii() else escape["character"]


def create_regex_comparison(variable: str, pattern: str) -> Comparison:
    """Validate `pattern`, in RE2 syntax, or raise `UnsupportedRuleError`."""
    try:
        size = compile_regex(pattern).programsize
    except re2.error as error:
        raise UnsupportedRuleError(
            "the regular expression is invalid or too large, or has a lookaround or backreference"
        ) from error
    if size > _MAX_REGEX_INSTRUCTIONS:
        raise UnsupportedRuleError(
            f"the regular expression has over {_MAX_REGEX_INSTRUCTIONS:,} instructions"
        )
    return Comparison(variable, "=~", pattern, size=size)


def _resolve_variable(name: object) -> str:
    if (variable := _VARIABLES.get(str(name or "url"))) is None:
        raise UnsupportedRuleError(f"unknown variable {name}")
    return variable


def _convert_tree(tree: Tree[Token], depth: int) -> Condition:
    if depth > _MAX_DEPTH:
        raise UnsupportedRuleError(f"the expression is nested over {_MAX_DEPTH} levels deep")
    if tree.data == "string_comparison":
        name, operator, literal, flag = tree.children
        value = _ESCAPE.sub(_decode_string_escape, str(literal)[1:-1])
        return Comparison(_resolve_variable(name), _OPERATORS[str(operator)], value, bool(flag))
    if tree.data == "regex_comparison":
        source, _, flags = str(tree.children[-1])[1:].rpartition("/")
        prefix = "".join(f"(?{flag})" for flag in "ims" if flag in flags)
        pattern = prefix + _ESCAPE.sub(_translate_regex_escape, source)
        return create_regex_comparison(_resolve_variable(tree.children[0]), pattern)
    operands = tuple(_convert_tree(c, depth + 1) for c in tree.children if isinstance(c, Tree))
    if tree.data == "guard":
        return operands[0]
    if tree.data == "negation":
        return Combination("!", operands)
    return Combination("&" if tree.data == "all" else "|", operands)


def parse_expression(text: str) -> Condition:
    """Parse an expression or an `@if(...)` guard, or raise `UnsupportedRuleError`."""
    try:
        return _convert_tree(_create_parser().parse(text), 0)
    except UnexpectedInput as error:
        raise UnsupportedRuleError("not a valid match pattern or expression") from error
