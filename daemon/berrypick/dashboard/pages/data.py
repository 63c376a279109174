"""The Data page: import, export, backup and restore."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote

from aiohttp import hdrs, web
from msgspec import Struct

from berrypick.config.home import Home
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.jobs import Job, JobKind, get_job_runner, read_generation
from berrypick.dashboard.pages import (
    Form,
    NotFoundError,
    PageRequest,
    TemplateValues,
    parse_form,
    register_action,
    register_page,
    register_upload,
)
from berrypick.dashboard.uploads import MAX_UPLOAD_GIGABYTES, save_uploads
from berrypick.errors import BerrypickError
from berrypick.importers.browser_profiles import find_browser_histories, list_access_problems

# A finished job's report is shown for this long after its start, unless another job follows.
_REPORT_LIFETIME_SECONDS = 6 * 3600
_HISTORY_FIELD_PREFIX = "history:"


class BackupFile(NamedTuple):
    name: str
    modified_at: float
    byte_count: int


class _ExportForm(Struct):
    format: Literal["csv", "jsonl"]


class _ImportForm(Struct):
    """`page` shows the progress."""

    page: Literal["data", "welcome"] = "data"


def list_history_fields() -> dict[str, str]:
    """Map a checkbox name to a display name, for each browser history on this computer."""
    return {
        f"{_HISTORY_FIELD_PREFIX}{path}": name for path, name in find_browser_histories().items()
    }


def get_recent_job(request: PageRequest) -> Job | None:
    job = get_job_runner(request.home).job
    is_recent = job and (job.is_running or request.now - job.started_at < _REPORT_LIFETIME_SECONDS)
    return job if is_recent else None


def _list_backups(home: Home) -> list[BackupFile]:
    paths = (p for p in home.backups_directory.glob("*.db") if not p.name.startswith("damaged-"))
    backups = [BackupFile(p.name, p.stat().st_mtime, p.stat().st_size) for p in paths]
    return sorted(backups, key=lambda backup: backup.modified_at, reverse=True)


def _find_backup(home: Home, form: Form) -> Path:
    if form.get("name") not in {backup.name for backup in _list_backups(home)}:
        raise NotFoundError("That backup is no longer here.")
    return home.backups_directory / form["name"]


def _build_download_headers(file_name: str) -> dict[str, str]:
    return {
        hdrs.CONTENT_DISPOSITION: f"attachment; filename*=UTF-8''{quote(file_name, safe='')}",
        hdrs.CONTENT_TYPE: "application/octet-stream",
    }


@register_page("data")
def _build_data_page(request: PageRequest) -> TemplateValues:
    job = get_recent_job(request)
    if job and job.is_running:
        return {"job": job}
    return {
        "job": job,
        "histories": list_history_fields(),
        "access_problems": list_access_problems(),
        "backups": _list_backups(request.home),
        "max_upload_gigabytes": MAX_UPLOAD_GIGABYTES,
    }


@register_action("import-browsers")
async def _import_browser_histories(backend: DashboardBackend, form: Form) -> str:
    page = parse_form(form, _ImportForm).page
    histories = await asyncio.to_thread(find_browser_histories)
    paths = [path for path in histories if f"{_HISTORY_FIELD_PREFIX}{path}" in form]
    if not paths:
        raise BerrypickError("Tick at least one browser profile.")
    await get_job_runner(backend.home).start_job("import", paths)
    return page


@register_upload("import-files")
async def _import_uploads(backend: DashboardBackend, request: web.Request) -> str:
    await get_job_runner(backend.home).start_job("import", [], partial(save_uploads, request))
    return "data"


@register_action("export")
async def _export_history(backend: DashboardBackend, form: Form) -> str:
    is_csv = parse_form(form, _ExportForm).format == "csv"
    kind: JobKind = "export-csv" if is_csv else "export-jsonl"
    await backend.flush_writes()
    await get_job_runner(backend.home).start_job(kind, [])
    return "data"


@register_action("download-export")
async def _download_export(backend: DashboardBackend, _form: Form) -> web.StreamResponse:
    generation = await asyncio.to_thread(read_generation, backend.home)
    job = get_job_runner(backend.home).job
    if job and job.download and job.download.generation != generation:
        # An erasure since the export would otherwise not reach this copy.
        job.discard_download()
    if not (job and job.download):
        raise BerrypickError("That export was downloaded or is out of date. Export again.")
    download, job.download = job.download, None
    return web.Response(body=download.file, headers=_build_download_headers(download.name))


@register_action("backup")
async def _create_backup(backend: DashboardBackend, _form: Form) -> str:
    await backend.flush_writes()
    await get_job_runner(backend.home).start_job("backup", [])
    return "data"


@register_action("download-backup")
async def _download_backup(backend: DashboardBackend, form: Form) -> web.StreamResponse:
    path = await asyncio.to_thread(_find_backup, backend.home, form)
    return web.FileResponse(path, headers=_build_download_headers(path.name))


@register_action("restore")
async def _restore_listed_backup(backend: DashboardBackend, form: Form) -> str:
    path = await asyncio.to_thread(_find_backup, backend.home, form)
    await get_job_runner(backend.home).start_job("restore", [path])
    return "data"


@register_upload("restore-file")
async def _restore_upload(backend: DashboardBackend, request: web.Request) -> str:
    await get_job_runner(backend.home).start_job("restore", [], partial(save_uploads, request))
    return "data"
