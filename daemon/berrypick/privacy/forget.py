"""Erases history from the whole home: the log, its copies, and the models learned from it."""

import sqlite3
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import msgspec

from berrypick.config.home import Home
from berrypick.config.sites import get_site_hosts
from berrypick.errors import BerrypickError
from berrypick.privacy.backlog import block_forgotten
from berrypick.store.database import open_database
from berrypick.store.erasure import Erasure
from berrypick.store.erasure_files import (
    HomeFiles,
    classify_files,
    delete_database,
    list_model_files,
)
from berrypick.store.erasure_scope import DeletionSummary, ForgetScope
from berrypick.store.read_only import open_snapshot
from berrypick.store.rebuild import (
    StagingDatabase,
    lock_staging_directory,
    open_staging_database,
    truncate_wal,
)
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher

_MAX_PATHS_SHOWN = 20


def _get_default_hosts(home: Home) -> dict[str, str]:
    """Return the host of the first pattern in each site's `matches`, by site id."""
    return {site_id: hosts[0] for site_id, hosts in get_site_hosts(home).items()}


def _select_interests(home: Home, scope: ForgetScope) -> set[str]:
    settings = home.load_settings()
    interests = {*settings.added_interests, *settings.removed_interests}
    matcher = PhraseMatcher(scope.texts, inside_words=scope.inside_words)
    return interests if scope.everything else set(filter(matcher.matches, interests))


def _format_paths(home: Home, paths: list[Path]) -> str:
    names = ", ".join(str(path.relative_to(home.root)) for path in paths[:_MAX_PATHS_SHOWN])
    hidden_count = len(paths) - _MAX_PATHS_SHOWN
    return f"{names} and {hidden_count:,} more" if hidden_count > 0 else names


def _describe_files(
    home: Home, scope: ForgetScope, files: HomeFiles, has_match: bool
) -> Iterable[str]:
    deleted = files.generated_backups if scope.everything else []
    uncleaned = files.foreign
    if has_match:
        rewritten = [path for path in (*files.logs, *files.backups) if path not in deleted]
        deleted = deleted + files.damaged_backups
        if rewritten:
            yield f"The same goes from: {_format_paths(home, rewritten)}."
        if home.study.database_path in rewritten:
            yield (
                "Your answers in the study about these searches and results go too. "
                "Words that you left out of its bundles stay listed in its review."
            )
        if deleted:
            yield f"Backups that go whole: {_format_paths(home, deleted)}."
    else:
        uncleaned = files.damaged_backups + uncleaned
    if uncleaned:
        yield (
            f"Berrypick cannot clean these files in {home.root}, and leaves them: "
            f"{_format_paths(home, uncleaned)}."
        )


def _describe_scope(home: Home, scope: ForgetScope, summary: DeletionSummary) -> Iterable[str]:
    if scope.has_time_range:
        yield f"The time span is {scope.describe_span()}."
    if summary.pages:
        yield "Their verdicts and advice go too, and what was learned is learned again."
    if summary.visits or summary.plays or summary.kept_results:
        yield "Later history cards and recommendations lose their entries for these."
    settings = home.load_settings()
    matchers = (PhraseMatcher(scope.texts), HostMatcher(scope.hosts))
    exclusions = (*settings.excluded_words, *settings.excluded_hosts)
    if any(matcher.matches(text) for matcher in matchers for text in exclusions):
        yield "It stays among your exclusions, or it would be recorded again."
    site_ids = sorted({endpoint.site_id for endpoint in settings.search_endpoints})
    for site_id in site_ids:
        if scope.everything or any(matcher.matches(site_id) for matcher in matchers):
            yield f"{site_id} stays among your enabled sites, until you withdraw it."


def _scan_log(path: Path, erasure: Erasure) -> DeletionSummary:
    with open_snapshot(path) as db:
        erasure.scan_log(db)
    return erasure.summary


class _ForgetPlan:
    """The records and files that `scope` selects. The preview and the erasure both use it."""

    def __init__(self, home: Home, scope: ForgetScope, *, use_index: bool = False) -> None:
        open_database(home.create().database_path).close()
        self._home, self._scope = home, scope
        self.files = classify_files(home)
        self.interests = _select_interests(home, scope)
        self.erasure = Erasure(
            scope, _get_default_hosts(home) if scope.sites else {}, use_index=use_index
        )
        self.summary = _scan_log(home.database_path, self.erasure)
        self.changes_main_log = bool(self.summary) or scope.everything
        if not self.changes_main_log:
            copies = (*self.files.logs, *self.files.backups)
            self.summary.other_logs = sum(self.scan_copy(path) is not None for path in copies)
        self.has_match = bool(self.summary) or scope.everything
        self.annotate_summary(self.summary)

    def annotate_summary(self, summary: DeletionSummary) -> None:
        summary.interests = len(self.interests)
        summary.notes = [
            *_describe_scope(self._home, self._scope, summary),
            *_describe_files(self._home, self._scope, self.files, self.has_match),
        ]

    def scan_copy(self, path: Path) -> Erasure | None:
        """Return the erasure for the log copy at `path`, or None if nothing in it matches."""
        erasure = self.erasure.copy_for_other_log()
        try:
            return erasure if _scan_log(path, erasure) or self._scope.everything else None
        except sqlite3.OperationalError:
            # An older schema can be scanned only after its migration.
            return self.erasure.copy_for_other_log()


def decode_scope(encoded: bytes | str) -> ForgetScope:
    """Decode the JSON in `encoded`, raising `BerrypickError` if it is not a valid scope."""
    try:
        return msgspec.json.decode(encoded, type=ForgetScope)
    except msgspec.DecodeError as error:
        raise BerrypickError(f"Invalid forget scope: {error}") from error


def preview_forget(home: Home, scope: ForgetScope) -> DeletionSummary:
    """Return what `ForgetOperation(home, scope)` would erase, without erasing it."""
    return _ForgetPlan(home, scope, use_index=True).summary


class ForgetOperation:
    """An erasure in steps, of which only `replace_logs` requires ingestion to be paused.

    The constructor builds the new logs in a staging directory and erases nothing. Then call
    `clean_backups`, `replace_logs` and `checkpoint_logs`, in that order.
    """

    def __init__(self, home: Home, scope: ForgetScope) -> None:
        self._home, self._scope = home, scope
        self._staging_databases: dict[Path, StagingDatabase] = {}
        with ExitStack() as stack:
            self._staging_directory = stack.enter_context(lock_staging_directory(home))
            self._plan = plan = _ForgetPlan(home, scope)
            if plan.changes_main_log:
                self._stage_log(stack, home.database_path, plan.erasure)
            for path in plan.files.logs if plan.has_match else ():
                if erasure := plan.scan_copy(path):
                    self._stage_log(stack, path, erasure)
            self._stack = stack.pop_all()

    def clean_backups(self) -> None:
        files = self._plan.files
        with self._stack as stack:
            block_forgotten(self._home, self._scope)
            for path in files.backups if self._plan.has_match else ():
                self._clean_backup(path)
            for path in files.damaged_backups if self._plan.has_match else ():
                delete_database(path)
            self._stack = stack.pop_all()

    def replace_logs(self) -> DeletionSummary:
        """Replace the logs and delete the models. Engines cache erased data, so none may run."""
        plan = self._plan
        with self._stack:
            for path, staging_database in self._staging_databases.items():
                staging_database.replace_original(path)
            if plan.changes_main_log:
                for path in list_model_files(self._home):
                    path.unlink(missing_ok=True)
            self._remove_interests()
        if not plan.changes_main_log:
            return plan.summary
        plan.annotate_summary(plan.erasure.summary)
        return plan.erasure.summary

    def checkpoint_logs(self) -> None:
        """Truncate the WAL files, even if nothing matched, to complete a blocked erasure."""
        files = self._plan.files
        for path in (self._home.database_path, *files.logs, *files.backups):
            if path.exists() and Path(f"{path}-wal").exists() and not truncate_wal(path):
                raise BerrypickError(
                    f"Erased {self._plan.summary}, but another program is reading {path}, which "
                    "keeps erased bytes in the file. Close that program and forget the same again."
                )

    def _stage_log(self, stack: ExitStack, path: Path, erasure: Erasure) -> None:
        self._staging_databases[path] = stack.enter_context(
            open_staging_database(path, self._staging_directory, erasure)
        )
        self._staging_databases[path].copy_new_events()

    def _clean_backup(self, path: Path) -> None:
        if self._scope.everything and path in self._plan.files.generated_backups:
            delete_database(path)
        elif erasure := self._plan.scan_copy(path):
            with open_staging_database(path, self._staging_directory, erasure) as staging_database:
                staging_database.copy_new_events()
                staging_database.replace_original(path)

    def _remove_interests(self) -> None:
        if erased := self._plan.interests:
            settings = self._home.load_settings()
            self._home.update_settings(
                added_interests=[name for name in settings.added_interests if name not in erased],
                removed_interests=[
                    name for name in settings.removed_interests if name not in erased
                ],
            )
