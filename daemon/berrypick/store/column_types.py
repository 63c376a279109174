"""The SQLite type of each view column, known even if the column holds only nulls."""

from msgspec import inspect

from berrypick.store.bundle_tables import TABLES
from berrypick.store.database import Connection
from berrypick.store.merged_study import PARTICIPANT_COLUMNS
from berrypick.store.study_views import MEASURE_COLUMNS, SCORE_PREFIX

_NUMERIC_TYPES = {inspect.IntType: "integer", inspect.FloatType: "real"}


def _get_sqlite_type(annotation: object) -> str:
    field_type = inspect.type_info(annotation)
    members = getattr(field_type, "types", [field_type])
    return next((_NUMERIC_TYPES[type(m)] for m in members if type(m) in _NUMERIC_TYPES), "text")


_TYPES_BY_VIEW = {
    name: {column: _get_sqlite_type(annotation) for column, annotation in table.columns.items()}
    for name, table in TABLES.items()
} | {"participants": PARTICIPANT_COLUMNS}
# A column name means the same in every view that is not in a bundle.
_TYPES_BY_NAME = (
    {column: kind for columns in _TYPES_BY_VIEW.values() for column, kind in columns.items()}
    | {name: column.sqlite_type for name, column in MEASURE_COLUMNS.items()}
    | dict.fromkeys(("tasks", "subscribed", "watches", "days"), "integer")
)


def _get_type_by_name(view: str, column: str) -> str:
    if known_type := _TYPES_BY_VIEW.get(view, {}).get(column) or _TYPES_BY_NAME.get(column):
        return known_type
    if column.startswith((SCORE_PREFIX, "answer_")):
        return "integer" if column.startswith(SCORE_PREFIX) else "text"
    return "real" if column.endswith(("_at", "seconds")) else "text"


def get_expected_types(db: Connection, view: str) -> dict[str, str]:
    """Map each column of `view` to "integer", "real" or "text". An expression declares none."""
    rows = db.execute("select name, lower(type) from pragma_table_info(?)", (view,))
    return {
        name: declared if declared in ("integer", "real", "text") else _get_type_by_name(view, name)
        for name, declared in rows
    }
