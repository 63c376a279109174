"""Loads the extension into a starting Firefox, as its developer tools would.

Marionette could too, but it marks the browser as a robot, and search engines then challenge it.
"""

import json
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from berrypick.errors import BerrypickError

PREFERENCES = {
    "devtools.chrome.enabled": True,
    "devtools.debugger.remote-enabled": True,
    "devtools.debugger.prompt-connection": False,
    "browser.shell.checkDefaultBrowser": False,
}


def write_preferences(profile: Path, preferences: Mapping[str, object]) -> None:
    """Set `preferences` in the `user.js` of `profile`, keeping its other lines."""
    profile.mkdir(parents=True, exist_ok=True)
    path = profile / "user.js"
    path.touch()
    lines = path.read_text(encoding="utf-8").splitlines()
    for name, value in preferences.items():
        prefix = f"user_pref({json.dumps(name)},"
        lines = [line for line in lines if not line.startswith(prefix)]
        lines.append(f"{prefix} {json.dumps(value)});")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


class RemoteConnection:
    """A connection to a Firefox remote protocol, which frames JSON as `length:body`."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._reader = connection.makefile("rb")

    def send(self, value: object) -> None:
        body = json.dumps(value).encode()
        self._connection.sendall(b"%d:%b" % (len(body), body))

    def receive(self) -> Any:
        length = b""
        while (byte := self._reader.read(1)) != b":":
            if not byte:
                raise ConnectionError("Firefox closed the connection.")
            length += byte
        return json.loads(self._reader.read(int(length)))

    def close(self) -> None:
        self._reader.close()
        self._connection.close()


def install_temporary_addon(connection: RemoteConnection, extension: Path) -> None:
    """Install the unpacked `extension` as a temporary add-on, through the debugger protocol."""

    def send_request(actor: str, packet_type: str, **details: object) -> Any:
        connection.send({"to": actor, "type": packet_type, **details})
        # Notifications have a `type` field, and responses do not.
        while (response := connection.receive()).get("from") != actor or "type" in response:
            pass
        if "error" in response:
            raise BerrypickError(f"Firefox did not load the extension: {response.get('message')}")
        return response

    connection.receive()
    addons = send_request("root", "getRoot")["addonsActor"]
    send_request(addons, "installTemporaryAddon", addonPath=str(extension))
