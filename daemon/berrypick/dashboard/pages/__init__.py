"""The dashboard's pages and actions. Every module here is imported, and registers its handlers.

A page handler runs in a thread, and returns the values for the template of the same name. An
action handler processes a form on the event loop, and returns a relative URL or a response. An
upload handler is an action that streams the request's body itself.
"""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import msgspec
from aiohttp import web

from berrypick.config.home import Home
from berrypick.dashboard.backend import DashboardBackend
from berrypick.dashboard.form_errors import describe_validation_error
from berrypick.errors import BerrypickError
from berrypick.protocol.settings import Settings
from berrypick.store.database import Connection

Form = dict[str, str]
TemplateValues = dict[str, object]
T = TypeVar("T")


class NotFoundError(BerrypickError):
    """The requested page or record does not exist, or was erased."""


class PageRequest(NamedTuple):
    """The input of a page handler. `db` is a read-only snapshot; `now` is Unix time."""

    db: Connection
    home: Home
    settings: Settings
    parameters: Form
    now: float


PageHandler = Callable[[PageRequest], TemplateValues | web.StreamResponse]
ActionHandler = Callable[[DashboardBackend, Form], Awaitable[str | web.StreamResponse]]
UploadHandler = Callable[[DashboardBackend, web.Request], Awaitable[str]]

PAGES: dict[str, PageHandler] = {}
ACTIONS: dict[str, ActionHandler] = {}
UPLOADS: dict[str, UploadHandler] = {}


def register_page(name: str) -> Callable[[PageHandler], PageHandler]:
    return lambda handler: PAGES.setdefault(name, handler)


def register_action(name: str) -> Callable[[ActionHandler], ActionHandler]:
    return lambda handler: ACTIONS.setdefault(name, handler)


def register_upload(name: str) -> Callable[[UploadHandler], UploadHandler]:
    return lambda handler: UPLOADS.setdefault(name, handler)


def parse_form(form: Form, struct_type: type[T]) -> T:
    """Convert `form` to `struct_type`. A blank field gets its default value."""
    nonblank_fields = {name: value.strip() for name, value in form.items() if value.strip()}
    try:
        return msgspec.convert(nonblank_fields, struct_type, strict=False)
    except msgspec.ValidationError as error:
        raise BerrypickError(describe_validation_error(error)) from error


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
