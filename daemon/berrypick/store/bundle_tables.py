"""The tables and columns of a study bundle. A column that is not listed is never exported.

The same list validates a bundle, defines the merged database and generates the data statement.
"""

from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from berrypick.protocol.blocks import Block
from berrypick.protocol.capture import Reader, Status, Surface
from berrypick.protocol.decisions import BERRY_PICKING_COLUMNS
from berrypick.protocol.fields import (
    Count,
    Fraction,
    Id,
    Intent,
    Name,
    Seconds,
    Text,
    VerdictIntent,
)
from berrypick.protocol.study import QuestionKind

CollectedPart = Literal["results", "visits", "trails", "playback", "notes", "blocks"]
# Fits the five parts of a note, as JSON.
_LongText = Annotated[str, Meta(max_length=130_000)]
# Text that a study exports verbatim, hashed, or not at all.
PersonalText = Annotated[_LongText, "personal"] | None
_Real = Annotated[float, Meta(ge=-1e12, le=1e12)]


class BundleTable(NamedTuple):
    """`part` is the `collect` entry that enables the table. `page` names its page id column."""

    columns: dict[str, Any]
    part: CollectedPart | None = None
    page: str = "page_id"

    @property
    def personal_columns(self) -> list[str]:
        return [
            column for column, column_type in self.columns.items() if column_type == PersonalText
        ]


def _define_columns(column_type: object, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), column_type)


# For each bundle format after the first, the columns that it appended, by table.
APPENDED_COLUMNS = {
    2: {
        "tasks": ("active_seconds",),
        "pages": ("reader", "ai_answer_seconds", "next_queries_shown", "from_next_query"),
        "visits": ("block",),
    }
}
# The views of a home that no bundle contains, with the reason.
WITHHELD_VIEWS = {
    "berry_picking": "an aggregate of `berry_picking_tasks`",
    "channels": "an aggregate of `plays`, with subscriptions",
    "task_actions": "has superseded notes and names; `tasks` has the final ones",
    "preferences": "the participant's standing preferences",
    "channel_preferences": "the participant's standing preferences",
    "video_filters": "the participant's standing preferences",
}

TABLES: dict[str, BundleTable] = {
    "pages": BundleTable(
        _define_columns(Id, "id task_id")
        | {"opened_at": Seconds, "site": Name, "surface": Surface, "query": PersonalText}
        | {"page_number": Count, "source_id": Id | None, "status": Status | None}
        | {"intent": VerdictIntent | None, "scroll_depth": Fraction, "attended_seconds": Seconds}
        | {"cards_passed": Count, "condition": Name | None, "trial": Count | None}
        | {"query_terms": Count | None, "reformulation": Name | None}
        | {"reader": Reader | None, "ai_answer_seconds": Seconds | None}
        | _define_columns(Count, "next_queries_shown from_next_query"),
        page="id",
    ),
    "results": BundleTable(
        {"page_id": Id, "engine_rank": Count, "shown_rank": Count | None}
        | _define_columns(PersonalText, "url title snippet")
        | {"seen_seconds": Seconds},
        "results",
    ),
    "visits": BundleTable(
        _define_columns(Id, "id page_id")
        | {"opened_at": Seconds}
        | _define_columns(Count | None, "engine_rank shown_rank")
        | _define_columns(PersonalText, "url host title")
        | {"how": Name, "attended_seconds": Seconds | None, "scroll_depth": Fraction | None}
        | {"block": Block | None},
        "visits",
    ),
    "citations": BundleTable(
        {"page_id": Id, "position": Count} | _define_columns(PersonalText, "url host title"),
        "blocks",
    ),
    "history_card_entries": BundleTable(
        {"page_id": Id, "shown_at": Seconds | None, "kind": Literal["page", "thread"]}
        | {"position": Count | None, "url": PersonalText, "clicked": Count}
        | {"attended_seconds": Seconds | None, "dismissed": Count},
        "visits",
    ),
    "advice": BundleTable(
        {"page_id": Id, "at": Seconds, "intent": VerdictIntent}
        | _define_columns(Count, "reordered interleaved offered offer_opened")
        | {"outcome": Name | None}
        | _define_columns(Count | None, "clicked_engine_rank clicked_shown_rank")
        | _define_columns(Count, "our_clicks site_clicks"),
        "visits",
    ),
    "trail": BundleTable(
        _define_columns(Id, "page_id visit_id")
        | {"hop": Count, "opened_at": Seconds, "origin": PersonalText}
        | {"attended_seconds": Seconds, "scroll_depth": Fraction | None},
        "trails",
    ),
    "plays": BundleTable(
        _define_columns(Id, "id page_id")
        | {"started_at": _Real}
        | _define_columns(PersonalText, "video_id url title channel category")
        | _define_columns(Seconds | None, "duration media_seconds seconds background_seconds")
        | _define_columns(Count, "live short full_screen skips watched"),
        "playback",
    ),
    "verdicts": BundleTable(
        {"id": Count, "at": Seconds, "page_id": Id, "task_id": Id, "intent": VerdictIntent}
        | _define_columns(_Real, "p_lookup p_exploratory p_repeat uncertainty conflict")
        | {"corrected": Count, "observers": Text, "model": Name},
    ),
    "tasks": BundleTable(
        _define_columns(Id, "id thread_id")
        | _define_columns(_Real, "started_at ended_at")
        | {"intent": VerdictIntent | None, "correction": Intent | None}
        | _define_columns(PersonalText, "name note")
        | {"condition": Name | None, "trial": Count | None}
        | _define_columns(Intent | None, "reported_intent assigned_intent")
        | {"active_seconds": _Real | None},
        page="",
    ),
    "berry_picking_tasks": BundleTable(
        {"task_id": Id} | dict.fromkeys(BERRY_PICKING_COLUMNS, _Real), page=""
    ),
    "trials": BundleTable(
        {"trial": Count, "task": Name, "condition": Name | None, "intent": Intent | None}
        | {"started_at": Seconds, "ended_at": Seconds | None},
        page="",
    ),
    "answers": BundleTable(
        {"at": Seconds, "question": Name, "kind": QuestionKind}
        | {"value": _LongText | None, "score": Count | None, "condition": Name | None}
        | {"trial": Count | None}
        | _define_columns(Id | None, "task_id page_id visit_id"),
        page="",
    ),
}
