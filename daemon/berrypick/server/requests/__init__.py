"""Handlers of `ask` messages. Every module here is imported, and registers its request types."""

from functools import singledispatch

from aiohttp import web

from berrypick.server.discovery import import_submodules


@singledispatch
async def handle_request(request: object, app: web.Application) -> object:
    """Return the `value` of the reply to `request`, from the handler registered for its type."""
    raise NotImplementedError(type(request))


import_submodules(__name__)
