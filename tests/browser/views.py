"""Browser-independent tab and frame API. chromium.py and firefox.py implement the primitives."""

import json
import time
from contextlib import suppress
from pathlib import Path

from tests.support import wait_until


class BrowserError(Exception):
    """A script threw an exception, or its document was unloaded."""


def retry_on_browser_error(predicate, timeout_seconds=20):
    """Return the first truthy value of `predicate`, ignoring `BrowserError` until the timeout."""
    deadline = time.monotonic() + timeout_seconds
    while time.monotonic() < deadline:
        with suppress(BrowserError):
            if value := predicate():
                return value
        time.sleep(0.03)
    return wait_until(predicate, 0)


class DocumentView:
    """The document of a tab, a frame or the background page."""

    def evaluate_js(self, expression):
        """Return the value of the JavaScript `expression`, which may `await`, in the main world."""
        script = f"(async () => JSON.stringify([await ({expression}\n)]))()"
        return json.loads(self._evaluate_script(script))[0]

    def wait_until(self, expression, timeout_seconds=20):
        """Wait until `expression` is truthy, and return its value."""
        try:
            return retry_on_browser_error(lambda: self.evaluate_js(expression), timeout_seconds)
        except AssertionError:
            raise AssertionError(f"still falsy after {timeout_seconds} s: {expression}") from None

    def get_text(self, selector="body"):
        return self.evaluate_js(f"document.querySelector({json.dumps(selector)}).innerText")

    def click(self, selector, button="left", modifier=None):
        """Click `selector` once its position is stable. `modifier` is a key such as "Control"."""
        x, y = self.wait_until(f"""(async () => {{
            const element = document.querySelector({json.dumps(selector)});
            if (!element?.checkVisibility({{visibilityProperty: true}})) return null;
            element.scrollIntoView({{block: "nearest", behavior: "instant"}});
            const getBox = () => [...element.getClientRects()].find((b) => b.width && b.height);
            const box = getBox();
            await new Promise((resolve) => setTimeout(resolve, 50));
            const isStable = box && JSON.stringify(box) === JSON.stringify(getBox());
            return isStable && [box.x + box.width / 2, box.y + box.height / 2];
        }})()""")
        self._click_at(round(x), round(y), button, modifier)

    def press_keys(self, *keys):
        """Send `keys` to the focused element, for example "a", "Enter" or "Shift+Tab"."""
        for key in keys:
            modifier, _, last = key.rpartition("+") if len(key) > 1 else ("", "", key)
            self._press_key(last, modifier or None)

    def type_text(self, text):
        self.press_keys(*text)


class Tab(DocumentView):
    @property
    def url(self):
        return self.evaluate_js("location.href")

    def goto(self, url, wait=True):
        self._replace_document(lambda: self._navigate_to(url), wait)
        if wait and url != "about:blank":
            # Firefox passes through a blank document when it changes process.
            self.wait_until("location.href !== 'about:blank' && document.readyState === 'complete'")

    def enter_url(self, url):
        """Navigate to `url` through the address bar."""
        self._replace_document(lambda: self._enter_url(url), True)

    def reload(self):
        self._replace_document(
            lambda: self.evaluate_js("void setTimeout(() => location.reload())"), True
        )

    def _replace_document(self, navigate, wait):
        before = retry_on_browser_error(lambda: self.evaluate_js("performance.timeOrigin"))
        navigate()
        if wait:
            self.wait_until(
                f"performance.timeOrigin !== {before} && document.readyState === 'complete'"
            )

    def go_back(self):
        self._traverse_history(-1)

    def go_forward(self):
        self._traverse_history(1)

    def _traverse_history(self, steps):
        before = json.dumps(self.url)
        self.evaluate_js(f"void setTimeout(() => history.go({steps}))")
        self.wait_until(f"location.href !== {before} && document.readyState === 'complete'")

    def wait_for_url(self, prefix):
        """Wait until a URL that starts with `prefix` has loaded."""
        url_condition = f"location.href.startsWith({json.dumps(prefix)})"
        self.wait_until(f"{url_condition} && document.readyState === 'complete'")

    def scroll_by(self, pixels):
        """Send a wheel event of `pixels`, and wait until the scroll position changes."""
        before = self.evaluate_js("scrollY")
        self._dispatch_wheel(pixels)
        self.wait_until(f"scrollY !== {before}")

    def find_frame(self, url_part="/frame/"):
        """Wait for a loaded frame whose URL contains `url_part`, even in a closed shadow root."""

        def find_match():
            condition = f"location.href.includes({json.dumps(url_part)})"
            condition += " && document.readyState == 'complete'"
            return next(
                (frame for frame in self.list_frames() if frame.evaluate_js(condition)), None
            )

        try:
            return retry_on_browser_error(find_match)
        except AssertionError:
            state = self.evaluate_js("[location.href, document.visibilityState]")
            raise AssertionError(f"no frame URL contains {url_part} in {state}") from None

    def save_screenshot(self, path):
        Path(path).write_bytes(self._capture_screenshot())
