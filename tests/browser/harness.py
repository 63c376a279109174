"""A real browser, extension and daemon in a temporary home. conftest.py lists the API."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

from berrypick import daemon_process
from berrypick.client import connect
from berrypick.config.home import Home
from berrypick.store.erasure_scope import ForgetScope
from berrypick.text.model_files import CACHE_VARIABLE, get_model_cache_directory
from tests.browser.chromium import Chromium
from tests.browser.firefox import Firefox
from tests.browser.views import BrowserError, retry_on_browser_error
from tests.browser.web import ProxyServer
from tests.support import query_database, wait_until

BROWSERS = {"chromium": Chromium, "firefox": Firefox}


def create_private_environment(directory, home):
    """Return environment variables that confine `HOME` to `directory` and select `home`."""
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
    (directory / "user").mkdir(exist_ok=True)
    return inherited | {
        "HOME": str(directory / "user"),
        "BERRYPICK_HOME": str(home.root),
        CACHE_VARIABLE: str(get_model_cache_directory()),
    }


class BrowserHarness:
    """Runs the browser `name`, with its profile and logs in `directory`.

    `home` may be shared with another harness, `command` selects another installation, and `display`
    is an X display (headless if None).
    """

    def __init__(self, name, directory, *, home=None, command=None, display=None, dark=False):
        self.name, self.directory, self.profile = name, directory, directory / "profile"
        self.home = home or Home(directory / "home")
        self.command = command or [sys.executable, "-m", "berrypick"]
        self.env = create_private_environment(directory, self.home) | {"DISPLAY": display or ""}
        self.options = {"headless": display is None, "dark": dark}
        self.extension = self.home.get_extension_path(name)
        self.web = ProxyServer(directory)
        self.browser = self._process = None

    def run_setup(self):
        self.run_cli("setup", "--yes", *["--profile", self.profile] * (self.name == "chromium"))
        return self

    def start_browser(self, connected=True):
        """Start the browser. If `connected`, wait until the extension connects to the daemon."""
        driver_class = BROWSERS[self.name]
        self.browser = driver_class(
            self._launch_process, self.profile, self.extension, self.web, **self.options
        )
        self._first_tab = self.browser.list_tabs()[0].id
        if connected:
            self.wait_for_connection()
        return self

    def _launch_process(self, *command):
        with (self.directory / "browser.log").open("ab") as log:
            self._process = subprocess.Popen(
                command, env=self.env, stdout=log, stderr=log, start_new_session=True
            )

    def quit_browser(self, gracefully=True):
        if self.browser and gracefully:
            self.browser.quit()
            self._process.wait(60)
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        if self.browser:
            self.browser.disconnect()
        self.browser = self._process = None

    def close(self):
        self.quit_browser(gracefully=False)
        self.web.close()
        if daemon_process.is_daemon_alive(self.home):
            self.signal_daemon(signal.SIGKILL)

    def close_tabs(self):
        for tab in self.browser.list_tabs() if self.browser else []:
            if tab.id != self._first_tab:
                # The popup may be closing itself concurrently.
                with suppress(BrowserError):
                    tab.close()
        self.web.requests.clear()

    def open_tab(self, url, html=None, *, window=False, wait=True):
        """Open `url` in a new foreground tab. If given, `html` is served at `url` from now on."""
        if html is not None:
            self.web.add_route(url.partition("#")[0], html)
        tab = self.browser.create_tab(window)
        tab.goto(url, wait)
        return tab

    def find_tab(self, prefix):
        """Wait for a tab whose URL starts with `prefix`, and return it."""
        list_tabs = self.browser.list_tabs
        return retry_on_browser_error(
            lambda: next((tab for tab in list_tabs() if tab.url.startswith(prefix)), None)
        )

    def open_extension_page(self, path):
        return self.open_tab(f"{self.browser.origin}/{path}")

    def evaluate_in_background(self, expression):
        return self.browser.evaluate_in_background(expression)

    def stop_worker(self):
        self.browser.stop_worker()

    def list_clients(self):
        endpoint = daemon_process.find_running_daemon(self.home)
        return (
            daemon_process.send_control_request(endpoint, "status")["clients"] if endpoint else []
        )

    def wait_for_connection(self):
        wait_until(lambda: self.name in [client["agent"] for client in self.list_clients()], 60)

    def run_cli(self, *arguments):
        """Run the CLI with `arguments` on this home, assert success and return stdout."""
        command = [*self.command, *map(str, arguments)]
        process = subprocess.run(
            command, env=self.env, cwd=self.directory, input="", capture_output=True, text=True
        )
        assert process.returncode == 0, process.stderr
        return process.stdout

    def import_log(self, sessions):
        """Import `sessions`, dictionaries in the search log format."""
        path = self.directory / "history.jsonl"
        path.write_text("".join(json.dumps(session) + "\n" for session in sessions))
        self.run_cli("import", path)

    def seed_events(self, events):
        """Replace the whole event log with `events`."""
        daemon_process.send_control_request(
            daemon_process.find_running_daemon(self.home), "forget", ForgetScope(everything=True)
        )
        with connect(self.home) as client:
            client.record(events)

    def change_settings(self, **changes):
        """Apply `changes`, and wait until the extension has stored them."""
        expected = json.loads(json.dumps(changes))
        self.home.update_settings(**changes)
        daemon_process.reload_daemon(self.home)

        def has_settings():
            stored_settings = self.evaluate_in_background("chrome.storage.local.get('settings')")[
                "settings"
            ]
            return all(stored_settings[name] == value for name, value in expected.items())

        # A stopped worker receives settings only on reconnecting, which the popup triggers.
        popup = None if has_settings() else self.open_extension_page("ui/popup/popup.html")
        wait_until(has_settings)
        if popup:
            popup.close()

    def signal_daemon(self, signal_number):
        os.kill(daemon_process.read_endpoint(self.home).pid, signal_number)
        if signal_number == signal.SIGKILL:
            pid = daemon_process.read_endpoint(self.home).pid
            wait_until(
                lambda: (
                    not daemon_process.is_daemon_alive(self.home)
                    or daemon_process.read_endpoint(self.home).pid != pid
                )
            )

    def remove_native_host(self):
        """Unregister the native messaging host until the next `run_setup`."""
        for path in self.directory.rglob("berrypick.json"):
            path.unlink()

    def query_database(self, query, *parameters):
        return query_database(self.home, query, *parameters)

    def wait_for_rows(self, query, *parameters, count=1):
        """Wait until `query` returns at least `count` rows, and return them."""
        with suppress(AssertionError):
            wait_until(lambda: len(self.query_database(query, *parameters)) >= count)
        rows = self.query_database(query, *parameters)
        assert len(rows) >= count, f"expected at least {count} rows from {query}, got {rows}"
        return rows
