"""The home: the private directory that holds all data of one user."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
import platformdirs

from berrypick.config.file_access import retry_while_in_use
from berrypick.errors import BerrypickError
from berrypick.protocol.settings import Settings

if TYPE_CHECKING:
    from berrypick.backlog.rules import BacklogRules


def write_private_file(path: Path, content: bytes) -> None:
    """Atomically replace `path` with `content`, readable only by its owner."""
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}")
    with open(temporary_path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    retry_while_in_use(lambda: temporary_path.replace(path))


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def get_default(cls) -> Self:
        root = os.environ.get("BERRYPICK_HOME") or platformdirs.user_data_dir("berrypick", False)
        return cls(Path(root).expanduser().absolute())

    def create(self) -> Self:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self

    @property
    def database_path(self) -> Path:
        return self.root / "berrypick.db"

    @property
    def settings_file(self) -> Path:
        return self.root / "settings.json"

    @property
    def backlog_rules_file(self) -> Path:
        return self.root / "backlog-rules.json"

    @property
    def daemon_log(self) -> Path:
        return self.root / "daemon.log"

    @property
    def models_directory(self) -> Path:
        """The models trained on this user's history. Erasure deletes them."""
        return self.root / "models"

    @property
    def backups_directory(self) -> Path:
        """Backups that the user requested, and corrupt databases replaced by recovery."""
        return self.root / "backups"

    @property
    def transfers_directory(self) -> Path:
        """The uploads and exports of the dashboard's running job, or of one that was killed."""
        return self.root / "transfers"

    @property
    def sites_directory(self) -> Path:
        """The user's own site rules."""
        return self.root / "sites"

    @property
    def study(self) -> "Home":
        """The separate home that holds the joined study's log."""
        return Home(self.root / "study")

    @property
    def enrolment_file(self) -> Path:
        return self.study.root / "enrolment.json"

    def get_extension_path(self, browser: str) -> Path:
        return self.root / "extension" / browser

    def delete_transfers(self) -> None:
        shutil.rmtree(self.transfers_directory, ignore_errors=True)

    def load_settings(self) -> Settings:
        try:
            text = self.settings_file.read_text(encoding="utf-8-sig")
            return msgspec.json.decode(text, type=Settings)
        except FileNotFoundError:
            return Settings()
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise BerrypickError(f"{self.settings_file}: {error}. Fix or delete it.") from error

    def get_settings_mtime(self) -> float:
        """Return the Unix time at which the settings were saved, or infinity if never."""
        return self.settings_file.stat().st_mtime if self.settings_file.exists() else inf

    def update_settings(self, changed_at: float | None = None, /, **changes: Any) -> Settings:
        """Validate, save and return the settings with `changes` applied.

        `changed_at` (Unix time) backdates the end of a pause that a disconnected browser ended.
        """
        previous = self.load_settings()
        try:
            settings = msgspec.convert(msgspec.to_builtins(previous) | changes, Settings)
        except msgspec.ValidationError as error:
            raise BerrypickError(f"Not a valid setting: {error}") from error
        self.create()
        with self.update_backlog_rules() as rules:
            rules.add_expired_settings(previous, self.get_settings_mtime())
            if changed_at is not None:
                rules.end_pauses(changes, changed_at)
        write_private_file(self.settings_file, msgspec.json.format(msgspec.json.encode(settings)))
        return settings

    @contextmanager
    def update_backlog_rules(self) -> Iterator["BacklogRules"]:
        """Read, modify and write under a lock, since both the CLI and the daemon write them."""
        # Imported here, to keep them out of the start-up time of the native host.
        from filelock import FileLock

        from berrypick.backlog.rules import read_rules

        path = self.backlog_rules_file
        with FileLock(f"{path}.lock", mode=0o600):
            rules = read_rules(path)
            original = msgspec.json.encode(rules)
            yield rules
            rules.prune(time.time())
            if (content := msgspec.json.encode(rules)) != original:
                write_private_file(path, content)
