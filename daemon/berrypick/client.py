"""A synchronous websocket client of the daemon, for scripts, tests and `berrypick tail`."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

import msgspec
from websockets.sync.client import ClientConnection
from websockets.sync.client import connect as open_socket

from berrypick import __version__, daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.protocol import VERSION
from berrypick.protocol.messages import (
    Ack,
    Ask,
    Batch,
    ClientEvent,
    ClientMessage,
    DaemonMessage,
    Hello,
    Problem,
    Reply,
)
from berrypick.protocol.requests import Request

_encode_json = msgspec.json.Encoder().encode
_decode_message = msgspec.json.Decoder(DaemonMessage).decode


class DaemonClient:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.id = secrets.token_hex(8)
        self._counter = count(1)

    def send(self, message: ClientMessage) -> None:
        self.socket.send(_encode_json(message), text=True)

    def receive(self, timeout: float | None = 30) -> DaemonMessage:
        message: DaemonMessage = _decode_message(self.socket.recv(timeout, decode=False))
        return message

    def create_batch(self, events: Sequence[ClientEvent]) -> Batch:
        """Assign each of `events` its `seq`, and return their batch. Resending it is idempotent."""
        for event in events:
            event.seq = next(self._counter)
        return Batch(client=self.id, events=[msgspec.Raw(_encode_json(event)) for event in events])

    def receive_until_ack(self) -> list[DaemonMessage]:
        """Return the messages (advice, verdicts, errors) received before the next `Ack`."""
        messages: list[DaemonMessage] = []
        while not isinstance(message := self.receive(), Ack):
            messages.append(message)
        return messages

    def record(self, events: Sequence[ClientEvent]) -> list[DaemonMessage]:
        """Send `events`, wait for their commit, and return the messages received meanwhile."""
        self.send(self.create_batch(events))
        return self.receive_until_ack()

    def send_request(self, request: Request) -> Any:
        """Return the value of the reply to `request`, or raise `BerrypickError` if it fails."""
        request_id = next(self._counter)
        self.send(Ask(id=request_id, request=request))
        while True:
            match self.receive():
                case Reply() as reply if reply.id == request_id:
                    return reply.value
                case Problem() as problem if problem.id == request_id:
                    raise BerrypickError(problem.message)


@contextmanager
def connect(
    home: Home | None = None, *, follow: bool = False, agent: str = "python"
) -> Iterator[DaemonClient]:
    """Connect to the daemon of `home`. With `follow`, also receive all clients' events."""
    endpoint = daemon_process.find_running_daemon(home or Home.get_default())
    if endpoint is None:
        raise BerrypickError("The daemon is not running. Start it with `berrypick start`.")
    url = f"ws://{daemon_process.LOOPBACK}:{endpoint.port}/ws"
    with open_socket(url, proxy=None, compression=None, max_size=None) as socket:
        client = DaemonClient(socket)
        token = endpoint.token
        client.send(
            Hello(protocol=VERSION, token=token, agent=agent, version=__version__, follow=follow)
        )
        if isinstance(response := client.receive(), Problem):
            raise BerrypickError(response.message)
        yield client
