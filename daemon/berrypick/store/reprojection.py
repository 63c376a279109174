"""Rebuilds the projections in place, after a migration has inserted into `pending_rebuild`."""

import msgspec

from berrypick.store.database import Connection, open_transaction
from berrypick.store.erasure_index import index_complete_blocks
from berrypick.store.log import decode_event
from berrypick.store.projections import project_event


def rebuild_projections(db: Connection) -> None:
    """Refill every `derived_` table from `events`, which is not modified.

    The request is deleted in the same transaction, so an interrupted rebuild runs again.
    """
    with open_transaction(db):
        _clear_projections(db)
        for event_id, body in db.execute("select id, cast(body as blob) from events order by id"):
            try:
                event = decode_event(body)
            except (msgspec.DecodeError, UnicodeError):
                # One corrupt row must not prevent opening the database. `rebuild` reports it.
                continue
            project_event(db, event, event_id)
        index_complete_blocks(db)
        db.execute("delete from pending_rebuild")


def _clear_projections(db: Connection) -> None:
    tables = db.execute(
        """select name, type from pragma_table_list
        where name glob 'derived_*' and type in ('table', 'virtual')"""
    )
    for name, table_type in tables.fetchall():
        if table_type == "virtual":
            # A contentless FTS5 table does not support `delete`.
            db.execute(f"insert into {name} ({name}) values ('delete-all')")
        else:
            db.execute(f"delete from {name}")
