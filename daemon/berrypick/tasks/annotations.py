"""Preserves a task's name, note, correction and kept results across a merge or a split.

Each annotation is logged under one page, and the latest among a task's pages applies. Moving pages
would therefore hide or move annotations, so a regrouping logs the values that each task must have.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Corrected, Kept, Note, Noted, Renamed
from berrypick.protocol.decisions import Placed
from berrypick.protocol.fields import MAX_TEXT, MAX_TITLE, Event, Intent
from berrypick.tasks.model import Page, Task

_NAME_SEPARATOR = " + "
_NOTE_SEPARATOR = "\n"
_NOTE_TEXT_FIELDS = ("what", "why", "background", "ideal_answer", "keywords")

AnnotationEvent = Corrected | Noted | Renamed


class Annotations(NamedTuple):
    name: str
    note: Note | None
    correction: Intent | None
    kept: dict[str, Kept]


def _join_texts(texts: list[str], separator: str) -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))


def _join_notes(notes: list[Note]) -> Note | None:
    texts = {
        field: _join_texts([getattr(note, field) for note in notes], _NOTE_SEPARATOR)
        for field in _NOTE_TEXT_FIELDS
    }
    joined = Note(**texts, background_matters=any(note.background_matters for note in notes))
    return None if joined == Note() else joined


def _check_lengths(annotations: Annotations) -> None:
    note = annotations.note
    if len(annotations.name) > MAX_TITLE:
        raise BerrypickError(f"The combined name exceeds {MAX_TITLE} characters. Shorten one.")
    if note and any(len(getattr(note, field)) > MAX_TEXT for field in _NOTE_TEXT_FIELDS):
        raise BerrypickError(f"The combined note exceeds {MAX_TEXT} characters. Shorten one.")


def merge_annotations(tasks: list[Task]) -> Annotations:
    """Combine the annotations of `tasks`. Raises `BerrypickError` if their corrections conflict."""
    corrections = sorted({task.correction for task in tasks if task.correction})
    if len(corrections) > 1:
        raise BerrypickError(
            f"The tasks have different corrections ({' and '.join(corrections)}). "
            "Change or withdraw one, then merge them."
        )
    name = _join_texts([task.name for task in tasks], _NAME_SEPARATOR)
    note = _join_notes([task.note for task in tasks if task.note])
    kept = {url: event for task in tasks for url, event in task.kept.items()}
    return Annotations(name, note, corrections[0] if corrections else None, kept)


def _find_user_annotations(events: Sequence[Event]) -> dict[tuple[str, type], AnnotationEvent]:
    """Return the annotations in effect, by event type and the id of the task they were made on.

    Values that a merge logged are omitted. An edit after a merge replaces those of every part.
    """
    task_by_page: dict[str, str] = {}
    source_tasks_by_time: defaultdict[float, set[str]] = defaultdict(set)
    annotations: dict[tuple[str, type], AnnotationEvent] = {}
    for event in events:
        if isinstance(event, Placed):
            if event.page in task_by_page:
                source_tasks_by_time[event.at].add(task_by_page[event.page])
            task_by_page[event.page] = event.task
        elif isinstance(event, AnnotationEvent) and len(source_tasks_by_time[event.at]) < 2:
            task_id = task_by_page[event.page]
            annotations = {
                key: earlier
                for key, earlier in annotations.items()
                if type(earlier) is not type(event) or task_by_page[earlier.page] != task_id
            }
            annotations[task_id, type(event)] = event
    return annotations


def split_annotations(
    task: Task, events: Sequence[Event], tail: list[Page]
) -> tuple[Annotations, Annotations]:
    """Return the annotations of `task` without the pages in `tail`, and those of `tail`.

    `events` are the task's, in log order. Annotations stay with the original task, except those
    of a merged task that began in `tail`. A kept result stays with its page.
    """
    tail_ids = {page.id for page in tail}
    opened_at = {page.id: page.opened.at for page in task.pages}
    annotations = _find_user_annotations(events)

    def collect_annotations(*, in_tail: bool) -> Annotations:
        selected = [
            event for (origin, _), event in annotations.items() if (origin in tail_ids) == in_tail
        ]
        selected.sort(key=lambda event: opened_at[event.page])
        corrections = [event.intent for event in selected if isinstance(event, Corrected)]
        names = [event.name for event in selected if isinstance(event, Renamed)]
        return Annotations(
            _join_texts(names, _NAME_SEPARATOR),
            _join_notes([event.note for event in selected if isinstance(event, Noted)]),
            next(filter(None, reversed(corrections)), None),
            {
                event.url: event
                for event in events
                if isinstance(event, Kept)
                and event.kept
                and event.url in task.kept
                and (event.page in tail_ids) == in_tail
            },
        )

    return collect_annotations(in_tail=False), collect_annotations(in_tail=True)


def build_annotation_events(
    task: Task, expected: Annotations, at: float
) -> Iterator[AnnotationEvent | Kept]:
    """Yield the events that give `task` the `expected` annotations, if those fit in an event."""
    _check_lengths(expected)
    first_page, last_page = task.pages[0].id, task.pages[-1].id
    if task.name != expected.name:
        yield Renamed(at=at, page=first_page, name=expected.name)
    if task.note != expected.note:
        yield Noted(at=at, page=first_page, note=expected.note or Note())
    if task.correction != expected.correction:
        yield Corrected(at=at, page=last_page, intent=expected.correction)
    for url, kept in (task.kept | expected.kept).items():
        if (url in task.kept) != (url in expected.kept):
            yield Kept(at=at, page=kept.page, url=url, title=kept.title, kept=url in expected.kept)
