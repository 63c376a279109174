"""Runs one import, export, backup or restore at a time, in a process of low priority."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal, NamedTuple

import msgspec

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.store.read_only import open_read_only
from berrypick.store.vectors import get_database_generation

JobKind = Literal["import", "export-csv", "export-jsonl", "backup", "restore"]
EXPORT_FILE_NAMES = {"export-csv": "berrypick-tables.zip", "export-jsonl": "searches.jsonl.gz"}
DOWNLOAD_LIFETIME_SECONDS = 600
_MAX_STATUS_BYTES = 2**24


class JobRequest(msgspec.Struct):
    """The input of the job process. `paths` are its input files."""

    home: str
    kind: JobKind
    paths: list[str]


class JobStatus(msgspec.Struct):
    """One line of the job process's output. `total` is 0 while the progress is unknown."""

    state: Literal["running", "done", "failed"] = "running"
    stage: str = "Starting"
    completed: int = 0
    total: int = 0
    lines: list[str] = []


class PendingDownload(NamedTuple):
    """An export in an unnamed `file`, taken from the database of `generation`."""

    name: str
    file: IO[bytes]
    generation: int


@dataclass
class Job:
    kind: JobKind
    status: JobStatus = field(default_factory=JobStatus)
    started_at: float = field(default_factory=time.time)
    download: PendingDownload | None = None

    @property
    def is_running(self) -> bool:
        return self.status.state == "running"

    def discard_download(self) -> None:
        if self.download:
            self.download.file.close()
            self.download = None


def read_generation(home: Home) -> int:
    with open_read_only(home.database_path) as db:
        return get_database_generation(db)


def _copy_to_unnamed_file(path: Path) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115 - `Job.discard_download` or the response closes it.
    with path.open("rb") as source:
        shutil.copyfileobj(source, file)
    file.seek(0)
    return file


class JobRunner:
    """`job` is the running or latest job. Other threads may read it."""

    def __init__(self, home: Home) -> None:
        self._home, self._directory = home, home.transfers_directory
        self._task: asyncio.Task[None] | None = None
        self.job: Job | None = None

    async def start_job(
        self,
        kind: JobKind,
        paths: list[Path],
        save_uploads: Callable[[Path], Awaitable[list[Path]]] | None = None,
    ) -> None:
        """Start a job on `paths` and on the files that `save_uploads` saves in a directory."""
        if self.job and self.job.is_running:
            raise BerrypickError("Another import, export, backup or restore is under way.")
        if self.job:
            self.job.discard_download()
        self.job = job = Job(kind, JobStatus(stage="Uploading" if save_uploads else "Starting"))
        try:
            self._directory.mkdir(mode=0o700, exist_ok=True)
            uploaded_paths = await save_uploads(self._directory) if save_uploads else []
        except BaseException:
            self._home.delete_transfers()
            self.job = None
            raise
        self._task = asyncio.create_task(self._run_job(job, paths + uploaded_paths))

    async def _run_job(self, job: Job, paths: list[Path]) -> None:
        try:
            export_name = EXPORT_FILE_NAMES.get(job.kind)
            generation = await asyncio.to_thread(read_generation, self._home) if export_name else 0
            status = await self._run_process(job, paths)
            if export_name and status.state == "done":
                file = await asyncio.to_thread(_copy_to_unnamed_file, self._directory / export_name)
                job.download = PendingDownload(export_name, file, generation)
                loop = asyncio.get_running_loop()
                loop.call_later(DOWNLOAD_LIFETIME_SECONDS, job.discard_download)
        except (BerrypickError, OSError, ValueError) as error:
            status = JobStatus("failed", lines=[str(error)])
        finally:
            await asyncio.to_thread(self._home.delete_transfers)
        upload_prefix = re.escape(str(self._directory)) + r"[/\\]\d+[/\\]"
        status.lines = [re.sub(upload_prefix, "", line) for line in status.lines]
        job.status = status

    async def _run_process(self, job: Job, paths: list[Path]) -> JobStatus:
        """Update `job` with the progress of the process, and return its final status."""
        request = JobRequest(str(self._home.root), job.kind, list(map(os.fspath, paths)))
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.job_process"),
            msgspec.json.encode(request).decode(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            creationflags=flags,
            limit=_MAX_STATUS_BYTES,
        )
        message = f"It stopped unexpectedly. The cause may be in {self._home.daemon_log}"
        final_status = JobStatus("failed", lines=[message])
        try:
            while process.stdout and (line := await process.stdout.readline()):
                status = msgspec.json.decode(line, type=JobStatus)
                if status.state == "running":
                    job.status = status
                else:
                    final_status = status
        except BaseException:
            with suppress(ProcessLookupError):
                process.terminate()
            raise
        finally:
            await process.wait()
        return final_status


@cache
def get_job_runner(home: Home) -> JobRunner:
    return JobRunner(home)
