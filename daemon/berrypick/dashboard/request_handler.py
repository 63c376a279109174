"""Handles authenticated requests. Queries and rendering run in a thread, off the event loop."""

import asyncio
import sqlite3
import time
from http import HTTPStatus

import msgspec
from aiohttp import hdrs, web
from yarl import URL

from berrypick.dashboard.auth import AUTH_KEY
from berrypick.dashboard.backend import BACKEND_KEY
from berrypick.dashboard.form_errors import (
    ERROR_ELEMENT_ID,
    RejectedForm,
    describe_error,
    fill_rejected_form,
)
from berrypick.dashboard.pages import ACTIONS, PAGES, UPLOADS, Form, NotFoundError, PageRequest
from berrypick.dashboard.rendering import render_template
from berrypick.demo import is_simulated
from berrypick.errors import BerrypickError
from berrypick.filter_lists.importing import MAX_LIST_BYTES
from berrypick.store.read_only import open_snapshot

_EXPECTED_ERRORS = (BerrypickError, OSError, sqlite3.Error, msgspec.ValidationError)


def _create_html_response(text: str, status: int = HTTPStatus.OK) -> web.Response:
    return web.Response(text=text, status=status, content_type="text/html")


def _read_field_text(value: object) -> str:
    try:
        return (
            value.file.read().decode("utf-8-sig")
            if isinstance(value, web.FileField)
            else str(value)
        )
    except UnicodeDecodeError as error:
        raise BerrypickError("That file is not UTF-8 text. Choose another.") from error


async def _read_form(request: web.Request) -> dict[str, str]:
    """Return the fields as text. An upload also sets `<field>_name` to its file name."""
    try:
        fields = await request.clone(client_max_size=MAX_LIST_BYTES).post()
    except web.HTTPRequestEntityTooLarge as error:
        raise BerrypickError(
            f"That is too large. This form takes at most {MAX_LIST_BYTES:,} bytes."
        ) from error
    file_names = {
        f"{k}_name": v.filename for k, v in fields.items() if isinstance(v, web.FileField)
    }
    return file_names | {name: _read_field_text(value) for name, value in fields.items()}


class RequestHandler:
    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._auth = request.app[AUTH_KEY]
        self._backend = request.app[BACKEND_KEY]

    async def render_standalone(self, template: str, status: int, **values: object) -> web.Response:
        return _create_html_response(
            await asyncio.to_thread(render_template, template, values), status
        )

    async def render_page(self, name: str, query: Form) -> web.StreamResponse:
        name = name or "tasks"
        parameters = self._auth.forms.get(query.get("form", ""), {}) | query
        rejected = self._load_rejected_form(query.get("error", ""))
        try:
            text = await asyncio.to_thread(self._render_html, name, parameters, rejected)
        except _EXPECTED_ERRORS as error:
            if "error" in query or isinstance(error, NotFoundError):
                return await self._render_error(error)
            # The Referer survives the redirect of a form that was posted to this page.
            return await self._reject_form(name, parameters, error)
        if not isinstance(text, str):
            return text
        return _create_html_response(text, HTTPStatus.BAD_REQUEST if rejected else HTTPStatus.OK)

    async def submit_form(self, name: str) -> web.StreamResponse:
        """Run the action `name`, or redirect to the page `name` with the form as its parameters."""
        form: Form = {}
        try:
            if name in UPLOADS:
                return self._create_redirect(await UPLOADS[name](self._backend, self._request))
            form = await _read_form(self._request)
            if name not in ACTIONS:
                return self._create_redirect(f"{name}?form={self._auth.store_form(form)}")
            result = await ACTIONS[name](self._backend, form)
        except _EXPECTED_ERRORS as error:
            return await self._reject_form(name, form, error)
        if name == "erase":
            # Otherwise the browser's Back button would show the erased text.
            self._auth.forms.clear()
        return self._create_redirect(result) if isinstance(result, str) else result

    async def _reject_form(self, action: str, form: Form, error: Exception) -> web.Response:
        """Redirect to the page that submitted `form`, which then shows `error` in that form.

        The page is the Referer, unless `form["back"]` names one that takes `form` as parameters.
        """
        back = form.get("back") or self._request.query.get("back")
        referer = URL(self._request.headers.get(hdrs.REFERER, ""))
        name = referer.path.removeprefix(self._auth.base_path) or "tasks"
        if back and back in PAGES:
            page = URL(back).with_query(form=self._auth.store_form(form))
        elif referer.path.startswith(self._auth.base_path) and name in PAGES:
            page = URL(name).with_query(referer.query).update_query(done="")
        else:
            return await self._render_error(error)
        key = self._auth.store_form(form | {"_action": action, "_error": describe_error(error)})
        return self._create_redirect(f"{page.update_query(error=key)}#{ERROR_ELEMENT_ID}")

    def _create_redirect(self, relative_url: str) -> web.Response:
        location = {hdrs.LOCATION: self._auth.base_path + relative_url}
        return web.Response(status=HTTPStatus.SEE_OTHER, headers=location)

    def _load_rejected_form(self, key: str) -> RejectedForm | None:
        form = self._auth.forms.get(key, {})
        if "_error" not in form:
            return None
        return RejectedForm(form.get("_action", ""), form, form["_error"])

    async def _render_error(self, error: Exception) -> web.Response:
        status = (
            HTTPStatus.NOT_FOUND if isinstance(error, NotFoundError) else HTTPStatus.BAD_REQUEST
        )
        return await self.render_standalone("problem", status, message=describe_error(error))

    def _render_html(
        self, name: str, parameters: Form, rejected: RejectedForm | None
    ) -> str | web.StreamResponse:
        if name not in PAGES:
            raise NotFoundError("There is no such page.")
        backend = self._backend
        # One connection per request, so an idle dashboard holds no memory and blocks no erasure.
        with open_snapshot(backend.home.database_path) as db:
            request = PageRequest(db, backend.home, backend.settings, parameters, time.time())
            values = PAGES[name](request)
        if isinstance(values, web.StreamResponse):
            return values
        values = {
            "request": request,
            "section": name,
            "error_message": backend.storage_error,
            "simulated": is_simulated(backend.home),
        } | values
        page = render_template(name, values)
        if rejected is None:
            return page
        return fill_rejected_form(page, rejected) or render_template(
            name, values | {"error_message": rejected.message}
        )
