"""The daemon's engines: one for the main log, and one for a study that the user has joined."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from berrypick.config.home import Home
from berrypick.engine import Engine
from berrypick.errors import BerrypickError
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.settings import Settings
from berrypick.server.settings_service import SettingsService
from berrypick.server.storage_health import StorageHealth
from berrypick.store.database import Connection
from berrypick.tasks.model import Page

if TYPE_CHECKING:
    from berrypick.study.definition import Condition
    from berrypick.study.participation import Participation


class EngineManager:
    """`recreate_engines` replaces `main` and `study`: do not keep either across an `await`."""

    def __init__(
        self, home: Home, db: Connection, settings: SettingsService, storage: StorageHealth
    ) -> None:
        self._home, self._db = home, db
        self._settings, self._storage = settings, storage
        self.study: Participation | None = None
        self.recreate_engines()
        settings.change_listeners.append(self._apply_settings)

    def __iter__(self) -> Iterator[Engine]:
        yield self.main
        if self.study:
            yield self.study.engine

    def recreate_engines(self) -> None:
        """Discard all cached state, and reload the models and the study enrolment."""
        settings = self._settings.current
        self.main = Engine(self._db, settings, self._home.models_directory)
        self.close_study()
        if self._home.enrolment_file.exists():
            # A lazy import, so that only participants pay its start-up cost.
            from berrypick.study.participation import Participation

            try:
                self.study = Participation(self._home, settings)
            except BerrypickError as error:
                self._storage.error_message = str(error)

    def find_page(self, page_id: str) -> tuple[Engine, Page | None]:
        """Return the engine that advises on `page_id`, and its copy of the page if it has one."""
        if self.study and (page := self.study.engine.task_cache.get_page(page_id)):
            self.study.engine.configure_context(page.opened.at)
            return self.study.engine, page
        return self.main, self.main.task_cache.get_page(page_id)

    def get_condition(self, page: Page) -> "Condition | None":
        """Return the study's condition for `page`, or None if the study does not advise on it."""
        if self.study and self.study.engine.task_cache.get_page(page.id):
            return self.study.engine.get_condition(page.opened.at)
        return None

    def select_engine(self, opened: PageOpened) -> Engine:
        """Return the engine that will advise on a page that opens as `opened`."""
        if self.study and opened.site in self.study.enrolment.study.sites:
            return self.study.engine if self.study.enrolment.get_period_at(opened.at) else self.main
        return self.main

    def close_study(self) -> None:
        if self.study:
            self.study.close()
            self.study = None

    def _apply_settings(self, settings: Settings) -> None:
        self.main.context.settings = settings
        if self.study:
            self.study.apply_settings(settings)
