"""The open websocket connections."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from berrypick.protocol.messages import DaemonMessage, Hello

_MAX_QUEUED_MESSAGES = 10_000
_encode_json = msgspec.json.Encoder().encode


class ClientConnection:
    """A websocket with a send queue, so that a client that stops reading blocks no other."""

    def __init__(self, socket: web.WebSocketResponse, hello: Hello) -> None:
        self.socket = socket
        self.hello = hello
        self._send_queue: asyncio.Queue[bytes] = asyncio.Queue()
        self._send_task = asyncio.create_task(self._send_queued_messages())

    def send_message(self, message: DaemonMessage) -> None:
        """Queue `message`, or disconnect the client if its queue is full."""
        if self._send_queue.qsize() >= _MAX_QUEUED_MESSAGES:
            self.stop_sending()
        else:
            self._send_queue.put_nowait(_encode_json(message))

    def stop_sending(self) -> None:
        self._send_task.cancel()

    @property
    def is_browser(self) -> bool:
        return self.hello.agent in ("chromium", "firefox")

    @property
    def is_open(self) -> bool:
        return not self._send_task.done()

    async def _send_queued_messages(self) -> None:
        with suppress(ConnectionError):
            while True:
                await self.socket.send_frame(await self._send_queue.get(), WSMsgType.TEXT)


class ConnectionRegistry(set[ClientConnection]):
    """The connections that have completed the handshake."""

    def broadcast_message(self, message: DaemonMessage) -> None:
        for connection in self:
            connection.send_message(message)

    async def close_sockets(self) -> None:
        await asyncio.gather(*(connection.socket.close() for connection in self))
