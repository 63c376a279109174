"""The letters and digits of every name that a channel has had, to test if a query names one."""

from berrypick.store.database import Connection
from berrypick.text.lexical_similarity import strip_non_alphanumeric


def insert_channel_name(db: Connection, name: str) -> None:
    db.execute(
        "insert or ignore into derived_channel_names values (?)", (strip_non_alphanumeric(name),)
    )


def has_channel_named(db: Connection, name_key: str) -> bool:
    """Whether `strip_non_alphanumeric` gives `name_key` for the name of a stored channel."""
    query = "select 1 from derived_channel_names where name_key = ?"
    return db.execute(query, (name_key,)).fetchone() is not None
