"""Projects the showings and dismissals of the history card."""

from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.store.database import Connection
from berrypick.store.projections import register_projection
from berrypick.text.urls import canonicalize_url


@register_projection(HistoryCardShown)
def _insert_entries(db: Connection, event: HistoryCardShown, _: int) -> None:
    entries: list[tuple[str, str | None, int | None]] = [
        (canonicalize_url(url), url, position) for position, url in enumerate(event.urls, 1)
    ]
    if event.thread:
        entries.append(("", None, None))
    db.executemany(
        """insert or ignore into derived_card_entries (page_id, shown_at, url_key, url, position)
        values (?, ?, ?, ?, ?)""",
        [(event.page, event.at, *entry) for entry in entries],
    )


@register_projection(HistoryEntryDismissed)
def _record_dismissal(db: Connection, event: HistoryEntryDismissed, _: int) -> None:
    db.execute(
        """insert into derived_card_entries (page_id, url_key, url, dismissed) values (?, ?, ?, 1)
        on conflict (page_id, url_key) do update set dismissed = 1""",
        (event.page, canonicalize_url(event.url or ""), event.url),
    )
