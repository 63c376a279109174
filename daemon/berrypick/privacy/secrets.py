"""Detects secrets by the rules in shared/scrub.json. extension/common/secrets.js mirrors it."""

import re
from collections.abc import Iterator

from berrypick.config.sites import SCRUB_RULES
from berrypick.text.normalization import decode_percent, normalize_text


def compile_rule(*patterns: str) -> re.Pattern[str]:
    r"""The alternation of `patterns`. As in JavaScript, `\w`, `\d` and `\b` match only ASCII."""
    return re.compile("|".join(patterns), re.IGNORECASE | re.ASCII)


_SECRET = compile_rule(*SCRUB_RULES["secret"])
_SECRET_PATH = compile_rule(SCRUB_RULES["secret_path"])
_SOCIAL_SECURITY_NUMBER = compile_rule(*SCRUB_RULES["secret_query"])
_TOKEN_ROUTE = compile_rule(SCRUB_RULES["token_route"])
_TOKEN_SEGMENT = compile_rule(SCRUB_RULES["token_segment"])
_PUBLIC_ID = compile_rule(SCRUB_RULES["public_id"])
_CARD_ISSUER = compile_rule(*SCRUB_RULES["card_issuers"].values())
# Candidates are captured in lookaheads, so that they may overlap.
_CARD_CANDIDATES = [
    compile_rule(f"(?={SCRUB_RULES['number_start']}({layout})(?![a-z0-9]))")
    for layout in SCRUB_RULES["card_layouts"]
]
_IBAN_CANDIDATE = compile_rule(r"(?<![a-z0-9])(?:iban)?(?=([a-z]{2}\d\d[a-z0-9 +_-]{11,70}))")
_IBAN_LENGTHS = {
    country: int(length)
    for length, countries in SCRUB_RULES["iban_lengths"].items()
    for country in countries.split()
}
# Every card number, IBAN and social security number has at least this many digits.
_MIN_DIGIT_COUNT = 9
_NON_DIGITS = re.compile("[^0-9]+")


def _is_card_number(digits: str) -> bool:
    values = [int(digit) for digit in reversed(digits)]
    luhn_sum = sum(values[::2]) + sum(sum(divmod(2 * value, 10)) for value in values[1::2])
    is_ean13 = len(values) == 13 and (sum(values[::2]) + 3 * sum(values[1::2])) % 10 == 0
    return luhn_sum % 10 == 0 and not is_ean13 and bool(_CARD_ISSUER.fullmatch(digits))


def _starts_with_iban(candidate: str) -> bool:
    length, iban = _IBAN_LENGTHS.get(candidate[:2], 0), ""
    for group in re.split("[ +_-]+", candidate):
        if len(iban) < length:
            iban += group
    if len(iban) != length or len(_NON_DIGITS.sub("", iban)) < _MIN_DIGIT_COUNT:
        return False
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1


def _contains_secret_number(text: str) -> bool:
    if text.isascii() and len(_NON_DIGITS.sub("", text)) < _MIN_DIGIT_COUNT:
        return False
    text = _PUBLIC_ID.sub("/", normalize_text(text))
    return (
        bool(_SOCIAL_SECURITY_NUMBER.search(text))
        or any(map(_starts_with_iban, _IBAN_CANDIDATE.findall(text)))
        or any(
            _is_card_number(_NON_DIGITS.sub("", candidate))
            for pattern in _CARD_CANDIDATES
            for candidate in pattern.findall(text)
        )
    )


def _remove_tokens(path: str) -> Iterator[str]:
    """The segments of `path`, with each token after a route such as `reset-password` emptied."""
    after_route = False
    for segment in path.split("/"):
        is_route = bool(_TOKEN_ROUTE.fullmatch(segment))
        yield "" if after_route and not is_route and _TOKEN_SEGMENT.fullmatch(segment) else segment
        after_route |= is_route


def scrub_path(path: str) -> str:
    """`path` with each segment that is a token or holds a secret number emptied."""
    segments, parent = [], ""
    for segment in _remove_tokens(_SECRET_PATH.sub("", path)):
        # The parent segment can mark a number as a public id, as in `status/123`.
        is_secret = _contains_secret_number(segment) and _contains_secret_number(
            f"{parent}/{segment}"
        )
        segments.append(parent := "" if is_secret else segment)
    return "/".join(segments)


def contains_secret(text: str) -> bool:
    """Whether `text`, a query or a URL parameter, holds a key, a token or a secret number."""
    if _SECRET.search(text) or _contains_secret_number(text):
        return True
    paths = (part for part in re.split(r"[\s?#&]", decode_percent(text)) if "/" in part)
    return any("/".join(_remove_tokens(path)) != path for path in paths)
