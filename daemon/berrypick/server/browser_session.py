"""Tracks which browser profiles may still hold a backlog."""

import asyncio
import time

from berrypick.backlog.rules import KnownBrowser
from berrypick.config.home import Home
from berrypick.config.logging_config import logger
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.messages import Ask, ClientMessage, Drained, Hello
from berrypick.protocol.requests import ChangeSettings


class BrowserSession:
    """One connection of a browser, identified by `hello.installation` or else `hello.agent`."""

    def __init__(self, home: Home, hello: Hello) -> None:
        self._home, self._hello = home, hello
        self._offline_since: float | None = None
        self.missed_erasure = False

    async def observe_message(self, message: ClientMessage) -> None:
        offline_since, self._offline_since = self._offline_since, None
        match message:
            case Drained() if self._hello.installation:
                await self.record_contact(message.at)
            case Ask(request=ChangeSettings(at=None) as request):
                # An older extension sends its offline changes first, without `at`. It knew the
                # current settings at `offline_since`, and has enforced them itself from then on.
                request.at = offline_since

    async def record_contact(self, drained_at: float = 0) -> None:
        try:
            await asyncio.to_thread(self._write_contact, drained_at)
        except (OSError, BerrypickError) as error:
            # Advice must continue on a full disk. The only effect is that rules are kept longer.
            logger.warning("Cannot write %s: %s", self._home.backlog_rules_file, error)

    def _write_contact(self, drained_at: float) -> None:
        now, hello = time.time(), self._hello
        with self._home.update_backlog_rules() as state:
            if hello.installation:
                # The entry of this extension before its upgrade.
                state.browsers.pop(hello.agent, None)
            browser_id = hello.installation or hello.agent
            if browser := state.browsers.get(browser_id):
                if not hello.installation and browser.seen_at >= self._home.get_settings_mtime():
                    self._offline_since = browser.seen_at
                since = browser.drained_at if hello.installation else browser.seen_at
                # Erasing only old history, as retention does daily, leaves the caches valid.
                self.missed_erasure = any(
                    rule.is_erasure and since < rule.created_at < rule.until + DAY
                    for rule in state.rules
                )
            drained_at = max(min(drained_at, now), browser.drained_at if browser else 0)
            state.browsers[browser_id] = KnownBrowser(seen_at=now, drained_at=drained_at)
