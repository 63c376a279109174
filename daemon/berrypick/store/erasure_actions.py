"""Erases or reassigns the corrections, notes, names and kept results of erased pages.

These actions belong to a task but are logged under one of its pages, so they move to a remaining
page of that task.
"""

from collections import defaultdict

from msgspec.structs import replace

from berrypick.protocol.actions import Corrected, Kept, Noted, Renamed
from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection
from berrypick.store.erasure_pages import IN_PAGES, bind_pages
from berrypick.store.log import decode_event
from berrypick.text.urls import canonicalize_url

TaskAction = Corrected | Noted | Kept | Renamed


class TaskActions:
    """`erased` holds, by event id, the actions that are erased with the pages."""

    def __init__(self) -> None:
        self.erased: dict[int, TaskAction] = {}
        self._replacement_pages: dict[str, str] = {}
        self._assigned_pages: set[str] = set()
        self._deferred: defaultdict[str, list[LoggedEvent]] = defaultdict(list)

    def scan_actions(self, db: Connection, page_ids: set[str]) -> None:
        rows = db.execute(
            f"""select p.task_id, e.id, e.body from derived_pages p
            join events e on e.page_id = p.id
            where p.task_id in (select task_id from derived_pages where id {IN_PAGES})
            and e.type in ('correction', 'note', 'rename', 'keep') order by e.id""",
            bind_pages(page_ids),
        )
        by_task: defaultdict[str, dict[int, TaskAction]] = defaultdict(dict)
        for task_id, event_id, body in rows.fetchall():
            action = decode_event(body)
            assert isinstance(action, TaskAction)
            by_task[task_id][event_id] = action
        for task_id, actions in by_task.items():
            task_pages = db.execute(
                "select id from derived_pages where task_id = ? order by opened_at", (task_id,)
            )
            replacement_page = next((page for (page,) in task_pages if page not in page_ids), None)
            if replacement_page is None:
                self.erased.update(actions)
                continue
            for action in actions.values():
                if action.page in page_ids:
                    self._replacement_pages.setdefault(action.page, replacement_page)
            self.erased.update(_select_erased_keeps(db, task_id, actions, page_ids))

    def move_action(self, action: TaskAction) -> list[LoggedEvent]:
        """Reassign `action` from its erased page, deferred until the new page's `Placed`."""
        if (page_id := self._replacement_pages.get(action.page)) is None:
            return []
        if page_id in self._assigned_pages:
            return [replace(action, page=page_id)]
        self._deferred[page_id].append(replace(action, page=page_id))
        return []

    def release_deferred(self, page_id: str) -> list[LoggedEvent]:
        """Return the actions to log directly after the `Placed` event of `page_id`."""
        self._assigned_pages.add(page_id)
        return self._deferred.pop(page_id, [])


def _select_erased_keeps(
    db: Connection, task_id: str, actions: dict[int, TaskAction], page_ids: set[str]
) -> dict[int, Kept]:
    """Return, by event id, every `Kept` event for a URL that was kept from `page_ids`."""
    keeps = {event_id: action for event_id, action in actions.items() if isinstance(action, Kept)}
    if not keeps:
        return {}
    listing_pages: defaultdict[str, set[str]] = defaultdict(set)
    for view in ("results", "visits"):
        for page_id, url in db.execute(
            f"""select page_id, url from {view}
            where page_id in (select id from derived_pages where task_id = ?)""",
            (task_id,),
        ):
            listing_pages[canonicalize_url(url)].add(page_id)
    is_erased: dict[str, bool] = {}
    for keep in keeps.values():
        key = canonicalize_url(keep.url)
        if keep.kept or key not in is_erased:
            # The dashboard logs a keep under any page of the task.
            origins = listing_pages[key]
            is_erased[key] = (
                keep.page in page_ids
                if keep.page in origins or not origins
                else origins <= page_ids
            )
    return {
        event_id: keep for event_id, keep in keeps.items() if is_erased[canonicalize_url(keep.url)]
    }
