"""One browser for this package, with two sites added and one host pinned."""

import json
import re
import time
from contextlib import closing

import pytest

from berrypick.protocol.actions import SitePreferred
from tests.browser.harness import BROWSERS, BrowserHarness
from tests.support import ROOT


@pytest.fixture(scope="package", params=BROWSERS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="package")
def module_harness(browser_name, tmp_path_factory):
    with closing(BrowserHarness(browser_name, tmp_path_factory.mktemp(browser_name))) as harness:
        harness.home.create().sites_directory.mkdir()
        manual = (ROOT / "docs" / "sites.md").read_text(encoding="utf-8")
        (harness.home.sites_directory / "searxng.json").write_text(
            re.search("```json(.*?)```", manual, re.S)[1]
        )
        library = {"id": "library", "name": "Library", "matches": ["https://library.example/*"]}
        (harness.home.sites_directory / "library.json").write_text(
            json.dumps(library | {"path": "/search", "query": ["q"], "same_host_results": True})
        )
        yield harness.run_setup().start_browser()


@pytest.fixture
def harness(harness):
    """Reset the event log, so that one test's task does not continue in the next."""
    harness.seed_events([SitePreferred(at=time.time(), host="pinned.example", level="pin")])
    return harness
