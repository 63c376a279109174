"""Starts `berrypick train` when it is due. Committed events trigger the check, not a timer."""

import subprocess
import time
from collections.abc import Iterable

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.intent.schedule import is_model_outdated, is_training_due
from berrypick.protocol.actions import Corrected
from berrypick.protocol.decisions import Placed
from berrypick.protocol.messages import LoggedEvent
from berrypick.store.database import Connection

_CHECK_INTERVAL_PAGES = 25
# Rate limit, so that a backlog or a repeatedly failing run does not start many processes.
_MIN_RUN_INTERVAL_SECONDS = 600


class TrainingScheduler:
    def __init__(self, home: Home, db: Connection) -> None:
        self._home, self._db = home, db
        self._page_count = 0
        self._started_at = 0.0
        self._process: subprocess.Popen[bytes] | None = None

    def observe_events(self, committed: Iterable[LoggedEvent]) -> None:
        for event in committed:
            self._page_count += isinstance(event, Placed)
            if isinstance(event, Corrected) or self._page_count >= _CHECK_INTERVAL_PAGES:
                self._page_count = 0
                self._start_training_if_due(event.at)

    def refit_outdated_model(self) -> None:
        """Start training if an upgrade or new word vectors made the user model outdated."""
        if is_model_outdated(self._home.models_directory):
            self._start_training_if_due(time.time())

    def cancel_training(self) -> None:
        """End a running training process, whose open files Windows could not delete or replace."""
        if self._process:
            self._process.terminate()
            self._process.wait()

    def _start_training_if_due(self, at: float) -> None:
        is_running = self._process is not None and self._process.poll() is None
        has_interval_elapsed = abs(at - self._started_at) >= _MIN_RUN_INTERVAL_SECONDS
        if (
            not is_running
            and has_interval_elapsed
            and is_training_due(self._db, self._home.models_directory)
        ):
            self._started_at = at
            self._process = daemon_process.spawn_command(self._home, "train", "--background")
