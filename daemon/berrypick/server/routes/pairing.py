"""Endpoints that issue a pairing code and exchange it for the daemon's token."""

import secrets
import time

from aiohttp import web

from berrypick.errors import BerrypickError
from berrypick.install.unpack import mark_paired
from berrypick.server.app_keys import ENDPOINT_KEY, SERVICES_KEY
from berrypick.server.pairing import CODE_LIFETIME_MINUTES, PairingCode

routes = web.RouteTableDef()

_code = PairingCode()


@routes.post("/control/pair")
async def issue_code(request: web.Request) -> web.Response:
    """Issue a new code, which invalidates the previous one."""
    _code.renew_secret(time.time())
    text = f"{request.app[ENDPOINT_KEY].port}-{_code.secret[:4]}-{_code.secret[4:]}"
    return web.json_response({"code": text, "minutes": CODE_LIFETIME_MINUTES})


@routes.post("/pair")
async def redeem_code(request: web.Request) -> web.Response:
    submitted = await request.read()
    if not _code.is_valid(time.time()):
        raise BerrypickError("That code is used up or expired. Run `berrypick pair` for a new one.")
    _code.remaining_attempts -= 1
    if not secrets.compare_digest(submitted, _code.secret.encode()):
        raise BerrypickError("That is not the code. Check its letters, and try again.")
    _code.remaining_attempts = 0
    mark_paired(request.app[SERVICES_KEY].home)
    return web.json_response({"token": request.app[ENDPOINT_KEY].token})
