"""Firefox driver over Marionette, which needs no geckodriver and can script extension pages."""

import base64
import itertools
import json
import re
import socket
import uuid
from contextlib import suppress

from berrypick.install.firefox import RemoteConnection, write_preferences
from berrypick.install.manifest import get_extension_id
from tests.browser.views import BrowserError, DocumentView, Tab, retry_on_browser_error
from tests.support import wait_until

_UUID = str(uuid.uuid5(uuid.NAMESPACE_DNS, "berrypick.test"))
_KEYS = {"Backspace": 3, "Tab": 4, "Enter": 6, "Shift": 8, "Control": 9, "Alt": 10, "Escape": 12}
_KEYS |= {"End": 16, "Home": 17, "ArrowLeft": 18, "ArrowUp": 19, "ArrowRight": 20, "ArrowDown": 21}
_FRAMES = """const within = (root) => [...root.querySelectorAll("*")].flatMap((element) => {
        if (element.localName === "iframe") return [element];
        return element.openOrClosedShadowRoot ? within(element.openOrClosedShadowRoot) : [];
    });
    return within(document);"""
_UNLOADED_ERROR = re.compile("discarded|no longer exist|currentWindowGlobal is null")
_EXTENSION = f"WebExtensionPolicy.getByID('{get_extension_id('firefox')}').extension"


def build_proxy_preferences(web):
    """Return preferences that route all non-loopback traffic through the proxy `web`."""
    return {
        "network.proxy.type": 1,
        "network.proxy.ssl": "127.0.0.1",
        "network.proxy.ssl_port": web.server_port,
        "network.proxy.http": "127.0.0.1",
        "network.proxy.http_port": web.server_port,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
        "network.trr.mode": 5,
        "network.dns.disabled": True,
    }


def _build_key_action(action_type, key):
    return {"type": action_type, "value": chr(0xE000 + _KEYS[key]) if key in _KEYS else key}


class _FirefoxDocument(DocumentView):
    def __init__(self, browser, handle, element=None):
        self.browser, self.id, self._element = browser, handle, element

    def send_command(self, command, **params):
        self.browser.send_command("WebDriver:SwitchToWindow", handle=self.id, focus=False)
        if self._element:
            self.browser.send_command("WebDriver:SwitchToFrame", element=self._element)
        return self.browser.send_command(f"WebDriver:{command}", **params)

    def _evaluate_script(self, script):
        if (
            value := self.send_command("ExecuteScript", script=f"return {script}", args=[])
        ) is None:
            raise BrowserError("The document was unloaded.")
        return value

    def _perform_actions(self, action_type, actions, modifier=None):
        sources = [{"type": action_type, "id": action_type, "actions": actions}]
        if modifier and action_type == "key":
            actions[:] = [
                _build_key_action("keyDown", modifier),
                *actions,
                _build_key_action("keyUp", modifier),
            ]
        elif modifier:
            keys = [
                _build_key_action("keyDown", modifier),
                *[{"type": "pause"}] * 2,
                _build_key_action("keyUp", modifier),
            ]
            sources.append({"type": "key", "id": "key", "actions": keys})
        try:
            self.send_command("PerformActions", actions=sources)
        except BrowserError as error:
            # Marionette reports an error if the input itself unloads the document.
            if not _UNLOADED_ERROR.search(str(error)):
                raise

    def _click_at(self, x, y, button, modifier):
        button_field = {"button": ("left", "middle", "right").index(button)}
        move = {"type": "pointerMove", "x": x, "y": y, "duration": 0}
        presses = [{"type": "pointerDown"} | button_field, {"type": "pointerUp"} | button_field]
        self._perform_actions("pointer", [move, *presses], modifier)

    def _press_key(self, key, modifier):
        self._perform_actions(
            "key", [_build_key_action("keyDown", key), _build_key_action("keyUp", key)], modifier
        )


class _FirefoxTab(_FirefoxDocument, Tab):
    def _navigate_to(self, url):
        self.send_command("Navigate", url=url)

    def _enter_url(self, url):
        self.activate()
        self.browser.run_privileged_script(
            "gURLBar.value = arguments[0]; gURLBar.handleCommand()", url
        )

    def _dispatch_wheel(self, pixels):
        self._perform_actions(
            "wheel", [{"type": "scroll", "x": 9, "y": 300, "deltaX": 0, "deltaY": pixels}]
        )

    def _capture_screenshot(self):
        return base64.b64decode(self.send_command("TakeScreenshot", full=False))

    def list_frames(self):
        elements = (
            self.send_command("ExecuteScript", script=_FRAMES, args=[], sandbox="system") or []
        )
        return [_FirefoxDocument(self.browser, self.id, *element.values()) for element in elements]

    def activate(self):
        self.browser.send_command("WebDriver:SwitchToWindow", handle=self.id, focus=True)

    def close(self):
        self.send_command("CloseWindow")


class Firefox:
    def __init__(self, launch, profile, extension, web, *, headless, dark):
        self.origin = f"moz-extension://{_UUID}"
        self._ids = itertools.count(1)
        preferences = {
            "marionette.port": 0,
            "extensions.webextensions.uuids": json.dumps({get_extension_id("firefox"): _UUID}),
            "extensions.webextOptionalPermissionPrompts": False,
            "focusmanager.testmode": headless,
            "general.smoothScroll": False,
            "media.autoplay.default": 0,
            "ui.systemUsesDarkTheme": int(dark),
            "layout.css.prefers-color-scheme.content-override": int(not dark),
        }
        write_preferences(profile, preferences | build_proxy_preferences(web))
        port_file = profile / "MarionetteActivePort"
        port_file.unlink(missing_ok=True)
        launch(
            "firefox-esr",
            *["--marionette", "--remote-allow-system-access", "--no-remote"],
            *["--headless"] * headless,
            *["--width=1400", "--height=1000", "--profile", profile],
        )
        port = wait_until(lambda: port_file.exists() and port_file.read_text().strip(), 90)
        self._connection = RemoteConnection(
            socket.create_connection(("127.0.0.1", int(port)), timeout=90)
        )
        self._connection.receive()
        self.send_command("WebDriver:NewSession", acceptInsecureCerts=True, pageLoadStrategy="none")
        self.send_command("Addon:Install", path=str(extension), temporary=True)

    def send_command(self, command, **params):
        self._connection.send([0, next(self._ids), command, params])
        _, _, error, result = self._connection.receive()
        if error:
            raise BrowserError(f"{command}: {error['error']}: {error['message']}")
        return result["value"] if isinstance(result, dict) and "value" in result else result

    def run_privileged_script(self, body, *args):
        """Run `body`, the body of an async function, with `args` in the chrome context."""
        self._leave_closed_tab()
        self.send_command("Marionette:SetContext", value="chrome")
        try:
            script = f"return (async () => {{ {body} }})()"
            return self.send_command("WebDriver:ExecuteScript", script=script, args=args)
        finally:
            self.send_command("Marionette:SetContext", value="content")

    def _leave_closed_tab(self):
        self.send_command("WebDriver:SwitchToWindow", handle=self.list_tabs()[0].id, focus=False)

    def list_tabs(self):
        return [
            _FirefoxTab(self, handle) for handle in self.send_command("WebDriver:GetWindowHandles")
        ]

    def create_tab(self, window):
        self._leave_closed_tab()
        created = self.send_command(
            "WebDriver:NewWindow", type="window" if window else "tab", focus=True
        )
        tab = _FirefoxTab(self, created["handle"])
        tab.activate()
        return tab

    def is_worker_running(self):
        return self.run_privileged_script(f"return {_EXTENSION}.backgroundState === 'running'")

    def evaluate_in_background(self, expression):
        find_script = f"""const extension = {_EXTENSION};
            await extension.wakeupBackground();
            const view = [...extension.views].find((view) => view.viewType === "background");
            const page = view.xulBrowser.browsingContext.currentWindowGlobal;"""
        retry_on_browser_error(lambda: self.run_privileged_script(f"{find_script} return true"))
        run_script = (
            "return page.getActor('MarionetteCommands').executeScript(arguments[0], [], {})"
        )
        background = DocumentView()
        background._evaluate_script = lambda script: self.run_privileged_script(
            find_script + run_script, f"return {script}"
        )
        return background.evaluate_js(expression)

    def stop_worker(self):
        self.run_privileged_script(
            f"await {_EXTENSION}.terminateBackground({{disableResetIdleForTest: true}})"
        )

    def quit(self):
        with suppress(ConnectionError):
            self.send_command("Marionette:Quit", flags=["eForceQuit"])

    def disconnect(self):
        self._connection.close()
