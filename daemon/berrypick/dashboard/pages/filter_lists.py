"""The actions of the Settings page's filter lists."""

import asyncio
from pathlib import PurePath

from aiohttp import hdrs, web

from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.pages import Form, register_action
from berrypick.filter_lists.exporting import export_filter_list
from berrypick.filter_lists.importing import import_filter_list, remove_filter_list
from berrypick.store.read_only import open_snapshot

_SAVED_URL = "settings?done=saved#filter-lists"


@register_action("import-filters")
async def _import_list(backend: DashboardBackend, form: Form) -> str:
    name = form.get("name", "").strip() or PurePath(form.get("file_name", "")).stem
    await asyncio.to_thread(import_filter_list, backend.home, name, form.get("file", ""))
    return _SAVED_URL


@register_action("remove-filters")
async def _remove_list(backend: DashboardBackend, form: Form) -> str:
    await asyncio.to_thread(remove_filter_list, backend.home, form.get("name", ""))
    return _SAVED_URL


@register_action("export-filters")
async def _export_list(backend: DashboardBackend, form: Form) -> web.Response:
    """Download the list `form["name"]`, or without that field, the site preferences."""

    def read_text() -> str:
        with open_snapshot(backend.home.database_path) as db:
            return export_filter_list(db, form.get("name"))

    await backend.flush_writes()
    headers = {hdrs.CONTENT_DISPOSITION: 'attachment; filename="ublacklist.txt"'}
    return web.Response(text=await asyncio.to_thread(read_text), headers=headers)
