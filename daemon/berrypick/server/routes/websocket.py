"""The websocket endpoint: the handshake, then event batches and requests."""

import asyncio
import sqlite3
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from berrypick import __version__
from berrypick.config.logging_config import log_exception
from berrypick.errors import BerrypickError
from berrypick.protocol import MAX_MESSAGE_BYTES, VERSION
from berrypick.protocol.fields import Count
from berrypick.protocol.history import GetHistoryCard, SearchHistory
from berrypick.protocol.messages import (
    Ask,
    Batch,
    ClientEvent,
    ClientMessage,
    Forgotten,
    Hello,
    Problem,
    Reply,
    Welcome,
)
from berrypick.server.access import is_valid_token
from berrypick.server.app_keys import SERVICES_KEY
from berrypick.server.browser_session import BrowserSession
from berrypick.server.connections import ClientConnection
from berrypick.server.requests import handle_request
from berrypick.server.services import DaemonServices

routes = web.RouteTableDef()

_HELLO_TIMEOUT_SECONDS = 10
# An oversized message up to this size gets an error reply. A larger one closes the socket.
_MAX_FRAME_BYTES = 4 * MAX_MESSAGE_BYTES
_DECODE_ERRORS = (msgspec.DecodeError, RecursionError, UnicodeError)
_MAX_CONCURRENT_REPLIES = 8
# The event loop holds only weak references to tasks.
_concurrent_replies: set[asyncio.Task[None]] = set()


class _MessageIds(msgspec.Struct):
    """The identifiers that may still be decodable in a malformed event or request."""

    seq: Count | None = None
    id: Count | None = None


_decode_message = msgspec.json.Decoder(ClientMessage).decode
_decode_event = msgspec.json.Decoder(ClientEvent).decode


def _build_malformed_problem(data: bytes | msgspec.Raw, error: Exception) -> Problem:
    ids = _MessageIds()
    with suppress(*_DECODE_ERRORS):
        ids = msgspec.json.decode(data, type=_MessageIds)
    cause = "JSON is nested too deeply" if isinstance(error, RecursionError) else str(error)
    return Problem(code="malformed", message=cause, seq=ids.seq, id=ids.id)


async def _receive_hello(request: web.Request, socket: web.WebSocketResponse) -> Hello | Problem:
    try:
        async with asyncio.timeout(_HELLO_TIMEOUT_SECONDS):
            hello = msgspec.json.decode((await socket.receive()).data, type=Hello)
    except (*_DECODE_ERRORS, TypeError, TimeoutError):
        return Problem(code="malformed", message="The first message must be `hello`.")
    if not is_valid_token(request, hello.token):
        return Problem(code="token", message="Wrong token. Run `berrypick setup` to pair again.")
    if hello.protocol != VERSION:
        remedy = "Upgrade the daemon" if hello.protocol > VERSION else "Update the extension"
        message = f"The client uses protocol {hello.protocol}, the daemon {VERSION}. {remedy}."
        return Problem(code="protocol", message=message)
    return hello


async def _handle_batch(
    services: DaemonServices, connection: ClientConnection, batch: Batch
) -> None:
    events: list[ClientEvent] = []
    last_seq = 0
    for raw_event in batch.events:
        try:
            event = _decode_event(raw_event)
            if event.seq <= last_seq:
                raise msgspec.ValidationError("`seq` must be positive and strictly increasing")
        except _DECODE_ERRORS as error:
            problem = _build_malformed_problem(raw_event, error)
            connection.send_message(problem)
            last_seq = max(last_seq, problem.seq or 0)
        else:
            events.append(event)
            last_seq = event.seq
    if not services.settings.current.consented:
        connection.send_message(
            Problem(code="consent", message="Nothing is recorded until `berrypick setup`.")
        )
        events = []
    await services.ingestion.ingest_batch(connection, batch.client, events, last_seq)


async def _handle_ask(request: web.Request, ask: Ask) -> Reply | Problem:
    try:
        return Reply(id=ask.id, value=await handle_request(ask.request, request.app))
    except (BerrypickError, OSError, sqlite3.Error) as error:
        return Problem(code="failed", message=str(error), id=ask.id)
    except Exception as error:
        log_exception(error)
        return Problem(code="failed", message="Internal error; see daemon.log.", id=ask.id)


async def _send_reply(request: web.Request, connection: ClientConnection, ask: Ask) -> None:
    connection.send_message(await _handle_ask(request, ask))


async def _handle_message(
    request: web.Request, connection: ClientConnection, session: BrowserSession | None, data: bytes
) -> None:
    if len(data) > MAX_MESSAGE_BYTES:
        message = f"A message of {len(data)} bytes is over the limit of {MAX_MESSAGE_BYTES}."
        connection.send_message(Problem(code="too_large", message=message))
        return
    try:
        received = _decode_message(data)
    except _DECODE_ERRORS as error:
        connection.send_message(_build_malformed_problem(data, error))
        return
    if session:
        await session.observe_message(received)
    match received:
        case Batch():
            await _handle_batch(request.app[SERVICES_KEY], connection, received)
        case Ask(request=SearchHistory() | GetHistoryCard()):
            # Answered concurrently, so that the events after it get their advice first.
            task = asyncio.create_task(_send_reply(request, connection, received))
            _concurrent_replies.add(task)
            task.add_done_callback(_concurrent_replies.discard)
            if len(_concurrent_replies) > _MAX_CONCURRENT_REPLIES:
                await task
        case Ask():
            await _send_reply(request, connection, received)
        case Hello():
            connection.send_message(
                Problem(code="malformed", message="`hello` may be sent only once.")
            )


@routes.get("/ws")
async def handle_websocket(request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(max_msg_size=_MAX_FRAME_BYTES, compress=False, timeout=1)
    await socket.prepare(request)
    hello = await _receive_hello(request, socket)
    if isinstance(hello, Problem):
        with suppress(ConnectionError):
            await socket.send_str(msgspec.json.encode(hello).decode())
        await socket.close(code=WSCloseCode.POLICY_VIOLATION)
        return socket
    services, connection = request.app[SERVICES_KEY], ClientConnection(socket, hello)
    session = BrowserSession(services.home, hello) if connection.is_browser else None
    if session:
        await session.record_contact()
    services.connections.add(connection)
    connection.send_message(
        Welcome(protocol=VERSION, version=__version__, settings=services.settings.current)
    )
    if session and session.missed_erasure:
        connection.send_message(Forgotten())
    try:
        async for frame in socket:
            if frame.type is WSMsgType.ERROR or not connection.is_open:
                break
            data = frame.data.encode() if frame.type is WSMsgType.TEXT else frame.data
            await _handle_message(request, connection, session, data)
    except sqlite3.Error as error:
        # Closing the connection makes the client resend its unacknowledged events.
        services.storage.set_error(error)
    finally:
        services.connections.discard(connection)
        connection.stop_sending()
        if session and not hello.installation:
            await session.record_contact()
    return socket
