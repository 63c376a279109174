"""A progress bar that does not write to standard output."""

from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def track_progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate over `steps`, with a progress bar on standard error if that is a terminal."""
    console = Console(stderr=True)
    return track(
        steps, description, total, console=console, transient=True, disable=not console.is_terminal
    )
