"""Updates the `derived_` tables from logged events. Every module in this package is imported.

A projection reads the event and the tables, never a model, so a rebuild gives the same rows.
"""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

from berrypick.protocol.fields import Event
from berrypick.store.database import Connection

E = TypeVar("E", bound=Event)
Projection = Callable[[Connection, E, int], None]
RunProjection = Callable[[Connection, Sequence[E]], None]

_projections: defaultdict[type, list[Projection[Any]]] = defaultdict(list)
_run_projections: defaultdict[type, list[RunProjection[Any]]] = defaultdict(list)


def register_projection(event_type: type[E]) -> Callable[[Projection[E]], Projection[E]]:
    """Return a decorator that registers a function of (db, event, event id) for `event_type`."""

    def add_projection(projection: Projection[E]) -> Projection[E]:
        _projections[event_type].append(projection)
        return projection

    return add_projection


def register_run_projection(event_type: type[E]) -> Callable[[RunProjection[E]], RunProjection[E]]:
    """Return a decorator that registers a function of (db, consecutive events of `event_type`).

    It must give the same rows however a run is split, and must not read `events`.
    """

    def add_projection(projection: RunProjection[E]) -> RunProjection[E]:
        _run_projections[event_type].append(projection)
        return projection

    return add_projection


def split_run(events: Sequence[E], get_key: Callable[[E], Hashable]) -> Iterator[list[E]]:
    """Split `events` into consecutive batches, in each of which the keys are distinct."""
    batch: dict[Hashable, E] = {}
    for event in events:
        if (key := get_key(event)) in batch:
            yield list(batch.values())
            batch = {}
        batch[key] = event
    yield list(batch.values())


def get_run_projections(event_type: type) -> list[RunProjection[Any]]:
    """Return the run projections of `event_type`, if it has no other projections."""
    return [] if _projections[event_type] else _run_projections[event_type]


def project_event(db: Connection, event: Event, event_id: int) -> None:
    for run_projection in _run_projections[type(event)]:
        run_projection(db, [event])
    for projection in _projections[type(event)]:
        projection(db, event, event_id)


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
