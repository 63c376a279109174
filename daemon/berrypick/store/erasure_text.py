"""Matches a phrase or host against the text fields of events, and removes the matches."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar, get_args

from msgspec import Struct, inspect, json, structs

from berrypick.protocol.messages import LoggedEvent
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher
from berrypick.text.terms import get_query_key
from berrypick.text.urls import canonicalize_url

S = TypeVar("S", bound=Struct)

_CACHED_TEXT_COUNT = 256
# Generated ids and names, which a short phrase would match by accident.
_GENERATED_FIELDS = frozenset(
    {"page", "source", "task", "thread", "visit", "play", "site"}
    | {"model", "observers", "shares", "votes"}
    | {"condition", "prompt", "question"}
)
# The indexes also store these normalised forms.
_INDEXED_FORMS: dict[str, Callable[[str], str]] = {"query": get_query_key, "url": canonicalize_url}


def _has_text(field_type: inspect.Type) -> bool:
    match field_type:
        case inspect.UnionType():
            return any(map(_has_text, field_type.types))
        case inspect.CollectionType():
            return _has_text(field_type.item_type)
        case inspect.DictType():
            return _has_text(field_type.key_type) or _has_text(field_type.value_type)
    return isinstance(
        field_type, inspect.StrType | inspect.StructType | inspect.TupleType | inspect.AnyType
    )


@cache
def _get_text_fields(record_type: type) -> tuple[str, ...]:
    """Return the fields that can hold text. Type introspection covers new event types too."""
    type_info = inspect.type_info(record_type)
    assert isinstance(type_info, inspect.StructType)
    return tuple(
        f.name for f in type_info.fields if f.name not in _GENERATED_FIELDS and _has_text(f.type)
    )


def list_text_event_types() -> list[str]:
    return [
        record_type.__struct_config__.tag
        for record_type in get_args(LoggedEvent)
        if _get_text_fields(record_type)
    ]


def encode_text_fields(event: LoggedEvent) -> str:
    """Return the text that `RecordMatcher` can match in `event`, as JSON."""
    values = {name: getattr(event, name) for name in _get_text_fields(type(event))}
    forms = [
        get_form(values[name]) for name, get_form in _INDEXED_FORMS.items() if values.get(name)
    ]
    return json.encode([*filter(None, values.values()), *forms]).decode()


class RecordMatcher:
    """Applies a matcher to the text fields of events."""

    def __init__(self, matcher: PhraseMatcher | HostMatcher) -> None:
        # An erasure tests each text several times in a row, and the prefilter is much the cheaper.
        self._matches_text = lru_cache(_CACHED_TEXT_COUNT)(
            lambda text: matcher.may_match(text.encode()) and matcher.matches(text)
        )
        self._may_match_cached = lru_cache(_CACHED_TEXT_COUNT)(matcher.may_match)
        self.may_match = matcher.may_match
        self.get_needle_patterns = matcher.get_needle_patterns

    def matches(self, value: Any) -> bool:
        match value:
            case str():
                return self._matches_text(value)
            case Struct():
                return bool(self.find_matching_fields(value))
            case list() | tuple():
                return any(map(self.matches, value))
            case dict():
                return any(map(self.matches, value.items()))
        return False

    def may_match_record(self, record: Struct) -> bool:
        """False only if `record` does not match, even inside words."""
        return self._may_match_cached(json.encode(record))

    def find_matching_fields(self, record: Struct) -> list[str]:
        """Return the names of the text fields of `record` that match."""
        if not self.may_match_record(record):
            return []
        return [
            name
            for name in _get_text_fields(type(record))
            if (value := getattr(record, name))
            and (
                self.matches(value)
                or (name in _INDEXED_FORMS and self.matches(_INDEXED_FORMS[name](value)))
            )
        ]

    def remove_matching_items(self, record: S) -> S | None:
        """Return `record` without its matching list and dict items, or None if a scalar matches."""
        filtered: dict[str, Any] = {}
        for name in self.find_matching_fields(record):
            match getattr(record, name):
                case list() as items:
                    filtered[name] = [item for item in items if not self.matches(item)]
                case dict() as items:
                    filtered[name] = dict(item for item in items.items() if not self.matches(item))
                case _:
                    return None
        return structs.replace(record, **filtered)

    def clear_matching_fields(self, record: S) -> S:
        return structs.replace(record, **dict.fromkeys(self.find_matching_fields(record), ""))
