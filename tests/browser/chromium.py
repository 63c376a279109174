"""Chromium driver over the DevTools protocol.

No session stays attached to the service worker and focus is not emulated, so worker termination
and focus behave as in normal use.
"""

import base64
import itertools
import json
from contextlib import suppress

from websockets.sync.client import connect

from berrypick.install.launch import enable_developer_mode
from berrypick.install.manifest import get_extension_id
from tests.browser.views import BrowserError, DocumentView, Tab, retry_on_browser_error
from tests.support import wait_until

_MODIFIERS = {None: 0, "Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
_KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36}
_KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
_FLAGS = """--no-sandbox --disable-gpu --disable-quic --no-first-run --disable-sync --mute-audio
    --disable-background-networking --disable-component-update --disable-dev-shm-usage
    --password-store=basic --autoplay-policy=no-user-gesture-required --disable-smooth-scrolling
    --remote-debugging-port=0 --window-size=1400,1000 --hide-crash-restore-bubble"""


class _TargetDetachedError(BrowserError):
    """The target detached or crashed while a response was pending."""


class _ChromiumTarget(DocumentView):
    def __init__(self, browser, target, tab=None):
        self.browser, self.id, self.tab = browser, target, tab or self

    def _get_session_id(self):
        sessions = self.browser.sessions
        if self.id not in sessions:
            attached = self.browser.send_command(
                "Target.attachToTarget", targetId=self.id, flatten=True
            )
            sessions[self.id] = attached["sessionId"]
        return sessions[self.id]

    def send_command(self, method, **params):
        return self.browser.send_command(method, self._get_session_id(), **params)

    def _dispatch_input(self, device, **event):
        """Dispatch `event` through the tab. An event that removes its frame gets no response."""
        frame = self.browser.sessions.get(self.id)
        with suppress(_TargetDetachedError):
            self.browser.send_command(
                f"Input.dispatch{device}Event", self.tab._get_session_id(), frame, **event
            )

    def detach_session(self):
        """End the session, which would otherwise block worker termination and prerendering."""
        with suppress(BrowserError):
            session = self.browser.sessions.pop(self.id, "")
            self.browser.send_command("Target.detachFromTarget", sessionId=session)

    def _evaluate_script(self, script):
        response = self.send_command("Runtime.evaluate", expression=script, awaitPromise=True)
        if "exceptionDetails" in response:
            raise BrowserError(response["result"].get("description"))
        return response["result"]["value"]

    def _click_at(self, x, y, button, modifier):
        if self.tab is not self:
            owner = self.tab.send_command("DOM.getFrameOwner", frameId=self.id)["backendNodeId"]
            self.tab.send_command("DOM.scrollIntoViewIfNeeded", backendNodeId=owner)
            left, top, *_ = self.tab.send_command("DOM.getBoxModel", backendNodeId=owner)["model"][
                "content"
            ]
            x, y = x + left, y + top
        # Hit testing uses the last rendered frame.
        self.tab.evaluate_js(
            "new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))"
        )
        pointer = {"x": x, "y": y, "modifiers": _MODIFIERS[modifier]}
        self._dispatch_input("Mouse", type="mouseMoved", **pointer)
        for type_name in ("mousePressed", "mouseReleased"):
            self._dispatch_input("Mouse", type=type_name, button=button, clickCount=1, **pointer)

    def _press_key(self, key, modifier):
        code = _KEY_CODES.get(key) or (ord(key.upper()) if key.isalnum() and key.isascii() else 0)
        text = {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        key_event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": _MODIFIERS[modifier]}
        self._dispatch_input("Key", type="keyDown", text=text, **key_event)
        self._dispatch_input("Key", type="keyUp", **key_event)


class _ChromiumTab(_ChromiumTarget, Tab):
    def _navigate_to(self, url):
        self.send_command("Page.navigate", url=url, transitionType="typed")

    _enter_url = _navigate_to

    def _dispatch_wheel(self, pixels):
        self._dispatch_input("Mouse", type="mouseWheel", x=9, y=300, deltaX=0, deltaY=pixels)

    def _capture_screenshot(self):
        return base64.b64decode(self.send_command("Page.captureScreenshot")["data"])

    def list_frames(self):
        targets = self.browser.list_targets("iframe")
        return [
            _ChromiumTarget(self.browser, t["targetId"], self)
            for t in targets
            if self._owns_frame(t)
        ]

    def _owns_frame(self, target):
        with suppress(BrowserError):
            return self.send_command("DOM.getFrameOwner", frameId=target["targetId"])

    def activate(self):
        self.browser.send_command("Target.activateTarget", targetId=self.id)

    def close(self):
        self.browser.send_command("Target.closeTarget", targetId=self.id)
        wait_until(lambda: self.id not in [tab.id for tab in self.browser.list_tabs()])


class Chromium:
    def __init__(self, launch, profile, extension, web, *, headless, dark):
        self.origin = f"chrome-extension://{get_extension_id('chromium')}"
        self.sessions, self._ids = {}, itertools.count(1)
        enable_developer_mode(profile)
        port_file = profile / "DevToolsActivePort"
        port_file.unlink(missing_ok=True)
        launch(
            "chromium",
            *_FLAGS.split(),
            *["--headless"] * headless,
            *["--force-dark-mode", "--blink-settings=preferredColorScheme=0"] * dark,
            f"--user-data-dir={profile}",
            f"--load-extension={extension}",
            f"--proxy-server=127.0.0.1:{web.server_port}",
            f"--ignore-certificate-errors-spki-list={web.key_hash}",
            "about:blank",
        )
        wait_until(lambda: port_file.exists() and "\n" in port_file.read_text(), 60)
        port, path = port_file.read_text().split()
        url = f"ws://127.0.0.1:{port}{path}"
        self._socket = connect(url, max_size=None, max_queue=None, proxy=None, ping_interval=None)
        self._socket.__enter__()
        wait_until(self.list_tabs)

    def send_command(self, method, session=None, frame=None, /, **params):
        """Return the result of `method`. Raise if the `session` or `frame` session ends first."""
        message = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        while (response := json.loads(self._socket.recv(60))).get("id") != message["id"]:
            is_detached = response.get("method") in (
                "Target.detachedFromTarget",
                "Inspector.targetCrashed",
            )
            if is_detached and (response | response["params"]).get("sessionId") in {
                session,
                frame,
            } - {None}:
                raise _TargetDetachedError("The target detached or crashed.")
        if "error" in response:
            raise BrowserError(f"{method}: {response['error']['message']}")
        return response["result"]

    def list_targets(self, type_name):
        targets = self.send_command("Target.getTargets")["targetInfos"]
        return [each for each in targets if each["type"] == type_name and "subtype" not in each]

    def list_tabs(self):
        return [_ChromiumTab(self, target["targetId"]) for target in self.list_targets("page")]

    def create_tab(self, window):
        created = self.send_command("Target.createTarget", url="about:blank", newWindow=window)
        return _ChromiumTab(self, created["targetId"])

    def _find_worker(self):
        workers = (
            t for t in self.list_targets("service_worker") if t["url"].startswith(self.origin)
        )
        return next((_ChromiumTarget(self, target["targetId"]) for target in workers), None)

    def _send_worker_command(self, method, **params):
        tab = self.list_tabs()[0]
        tab.send_command("ServiceWorker.enable")
        tab.send_command(f"ServiceWorker.{method}", **params)
        tab.send_command("ServiceWorker.disable")

    def is_worker_running(self):
        return self._find_worker() is not None

    def evaluate_in_background(self, expression):
        if not self.is_worker_running():
            self._send_worker_command("startWorker", scopeURL=f"{self.origin}/")
        worker = retry_on_browser_error(self._find_worker)
        try:
            worker.wait_until("Boolean(globalThis.chrome?.runtime && globalThis.PROTOCOL)")
            return worker.evaluate_js(expression)
        finally:
            worker.detach_session()

    def stop_worker(self):
        self._send_worker_command("stopAllWorkers")

    def quit(self):
        self._socket.send(json.dumps({"id": 0, "method": "Browser.close"}))

    def disconnect(self):
        self._socket.close()
