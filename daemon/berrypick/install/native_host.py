"""The native messaging host: answers one request with the daemon's port and token.

Installed launchers store this module's path, so it must not be renamed.
"""

import struct
import sys
from contextlib import suppress

import msgspec

from berrypick import daemon_process
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.unpack import mark_paired, refresh_extensions

_LENGTH_PREFIX = struct.Struct("=I")


class PairingRequest(msgspec.Struct):
    """The extension's request.

    `needed` is true when the user is searching, which overrides `berrypick stop`. `first` is true
    when the extension has never been paired.
    """

    needed: bool = False
    first: bool = False


def handle_pairing_request(home: Home, request: PairingRequest) -> dict[str, object]:
    # An invalid rules file must not prevent pairing. `berrypick sites` reports it.
    with suppress(BerrypickError):
        refresh_extensions(home)
    if request.first:
        mark_paired(home)
    if not request.needed and daemon_process.get_stop_marker_path(home).exists():
        return {"problem": "Berrypick was stopped. It starts again with your next search."}
    endpoint = daemon_process.start_daemon(home)
    return {"port": endpoint.port, "token": endpoint.token}


def main() -> None:
    (length,) = _LENGTH_PREFIX.unpack(sys.stdin.buffer.read(_LENGTH_PREFIX.size))
    try:
        request = msgspec.json.decode(sys.stdin.buffer.read(length), type=PairingRequest)
        reply = handle_pairing_request(Home.get_default(), request)
    except (BerrypickError, OSError, msgspec.DecodeError) as error:
        reply = {"problem": str(error)}
    body = msgspec.json.encode(reply)
    sys.stdout.buffer.write(_LENGTH_PREFIX.pack(len(body)) + body)


if __name__ == "__main__":
    main()
