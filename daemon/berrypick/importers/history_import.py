"""Imports history files. All input is parsed first, then stored in one transaction."""

import codecs
import gc
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.config.sites import load_site_rules
from berrypick.engine import Engine
from berrypick.errors import BerrypickError
from berrypick.importers.browser_history import read_browser_history
from berrypick.importers.recorder import ImportRecorder
from berrypick.importers.records import (
    ImportedSearch,
    ImportRecord,
    ImportReport,
    LogStarted,
    SpoolItem,
)
from berrypick.importers.search_log import read_log_events
from berrypick.importers.source_files import MeteredReader, SourceFile, find_source_files
from berrypick.importers.subscriptions import detect_delimiter, read_subscriptions
from berrypick.importers.takeout import read_activity
from berrypick.importers.takeout_records import RECORD_START, read_html_records, read_json_records
from berrypick.importers.url_classifier import UrlClassifier
from berrypick.protocol.capture import PageOpened
from berrypick.store.browser_history import read_browser_visits
from berrypick.store.database import Connection, open_database, open_transaction, use_bulk_settings
from berrypick.store.imports import Spool, open_spool
from berrypick.store.rebuild import lock_staging_directory, open_staging_database, truncate_wal

# Called with (stage, completed, total).
ProgressCallback = Callable[[str, int, int], None]

# A larger import would hold the write lock past the daemon's busy timeout.
_MAX_UNSTAGED_RECORDS = 1000
_GC_THRESHOLD_ALLOCATIONS = 50_000
_LOG_KEY_OFFSET = 2**40
_SUPPORTED_FORMATS = (
    "a search log, a browser's history, or Google Takeout activity or subscriptions"
)
_JSON_ACTIVITY = re.compile(
    rb'\[\s*(?:\]|\{(?=.*?"time"\s*:)(?=.*?"(?:header|titleUrl)"\s*:))', re.S
)

KeyedRecords = Iterator[tuple[float, SpoolItem]]


class _SourceReader:
    """Detects a file's format and yields its records, each with a sort key."""

    def __init__(self, classifier: UrlClassifier, report: ImportReport) -> None:
        self._classifier, self._report = classifier, report
        self.file_count = 0

    def read_records(self, source: SourceFile, on_read: Callable[[int], None]) -> KeyedRecords:
        head = source.read_head().removeprefix(codecs.BOM_UTF8).lstrip()
        self.file_count += 1
        if source.path and head.startswith(b"SQLite format 3\0"):
            visits = read_browser_visits(source.path)
            yield from _add_time_keys(
                read_browser_history(visits, source.name, self._classifier, self._report)
            )
        elif source.path and _is_search_log(source, head):
            yield from self._read_search_log(source.path, source.modified_at)
        elif reader := self._select_takeout_reader(source, head):
            with source.open() as file:
                yield from _add_time_keys(reader(MeteredReader(file, on_read)))
        elif source.is_explicit:
            raise BerrypickError(f"{source.name} {_describe_rejection(source, head)}.")
        else:
            self.file_count -= 1
            self._report.skipped["files of other kinds"] += 1

    def _read_search_log(self, path: Path, modified_at: float) -> KeyedRecords:
        """A negative key keeps the log in file order, before the sources sorted by time."""
        key, page_ids = self.file_count - _LOG_KEY_OFFSET, set()
        for event in read_log_events(path, modified_at, self._report):
            if isinstance(event, PageOpened):
                page_ids.add(event.page)
            yield key, event
        yield key - 0.5, LogStarted(page_ids=page_ids)

    def _select_takeout_reader(
        self, source: SourceFile, head: bytes
    ) -> Callable[[MeteredReader], Iterable[ImportRecord]] | None:
        if _JSON_ACTIVITY.match(head):
            return lambda file: read_activity(
                read_json_records(file), self._classifier, self._report
            )
        if head.startswith(b"<") and RECORD_START.search(head.decode(errors="replace")):
            return lambda file: read_activity(
                read_html_records(file), self._classifier, self._report
            )
        if not head.startswith((b"<", b"[", b"{")) and (delimiter := detect_delimiter(head)):
            at = max(0, min(int(source.modified_at), int(time.time())))
            return partial(read_subscriptions, delimiter=delimiter, at=at, report=self._report)
        return None


def _describe_rejection(source: SourceFile, head: bytes) -> str:
    if not head:
        return "is empty"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "is not UTF-8 text. Save it as UTF-8"
    if source.suffix == ".csv":
        return "has no row with a YouTube channel's id and URL, as Takeout's subscriptions do"
    return f"is not {_SUPPORTED_FORMATS}"


def _is_search_log(source: SourceFile, head: bytes) -> bool:
    has_log_suffix = source.suffix == ".jsonl"
    if not source.is_explicit:
        return has_log_suffix and b'"interactions"' in head
    return head.startswith(b"{") or (has_log_suffix and not _JSON_ACTIVITY.match(head))


def _add_time_keys(records: Iterable[ImportRecord]) -> KeyedRecords:
    # Takeout lists the newest first and HTML has whole seconds, so a search sorts first in a tie.
    return ((record.at - 1e-5 * isinstance(record, ImportedSearch), record) for record in records)


@contextmanager
def _open_import_transaction(
    home: Home, staging_directory: Path, record_count: int
) -> Iterator[Connection]:
    """Yield a connection whose changes are committed atomically.

    While a daemon runs, a large `record_count` goes to a staging copy, so that it can still commit.
    """
    if record_count > _MAX_UNSTAGED_RECORDS and daemon_process.is_daemon_alive(home):
        with open_staging_database(home.database_path, staging_directory) as staging:
            staging.copy_original()
            with open_transaction(staging.db):
                yield staging.db
            staging.replace_original(home.database_path)
        truncate_wal(home.database_path)
    else:
        with closing(open_database(home.database_path)) as db:
            use_bulk_settings(db)
            with open_transaction(db):
                yield db


def _report_progress(spool: Spool, on_progress: ProgressCallback) -> Iterator[bytes]:
    for number, body in enumerate(spool, 1):
        yield body
        on_progress("Adding", number, spool.count)


@contextmanager
def _reduce_garbage_collection() -> Iterator[None]:
    """The default thresholds traverse the engine's caches many times a second."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_GC_THRESHOLD_ALLOCATIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def import_history(
    home: Home, paths: Iterable[Path], on_progress: ProgressCallback
) -> ImportReport:
    report, settings = ImportReport(), home.load_settings()
    encode, decode = msgspec.json.Encoder().encode, msgspec.json.Decoder(SpoolItem).decode
    with ExitStack() as stack, _reduce_garbage_collection():
        staging_directory = stack.enter_context(lock_staging_directory(home))
        spool = stack.enter_context(open_spool())
        reader = _SourceReader(UrlClassifier(load_site_rules(home)), report)
        sources = {path: list(find_source_files(path, stack.enter_context)) for path in paths}
        total_bytes, bytes_read = (
            sum(source.size for files in sources.values() for source in files),
            0,
        )

        def report_bytes_read(byte_count: int) -> None:
            nonlocal bytes_read
            bytes_read += byte_count
            on_progress("Reading", min(bytes_read, total_bytes), total_bytes)

        for source in (source for files in sources.values() for source in files):
            end = bytes_read + source.size
            spool.extend(
                (key, encode(item)) for key, item in reader.read_records(source, report_bytes_read)
            )
            report_bytes_read(end - bytes_read)
        if not reader.file_count:
            raise BerrypickError(
                f"Nothing in {', '.join(map(str, sources))} is {_SUPPORTED_FORMATS}."
            )
        with _open_import_transaction(home, staging_directory, spool.count) as db:
            recorder = ImportRecorder(
                Engine(db, settings, home.models_directory, advising=False), report
            )
            recorder.add_records(map(decode, _report_progress(spool, on_progress)))
    daemon_process.reload_daemon(home)
    return report
