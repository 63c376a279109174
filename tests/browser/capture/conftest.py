"""One browser for this package. The event log persists, and tests restore what they change."""

from contextlib import closing

import pytest

from tests.browser.harness import BROWSERS, BrowserHarness


@pytest.fixture(scope="package", params=BROWSERS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="package")
def module_harness(browser_name, tmp_path_factory):
    with closing(BrowserHarness(browser_name, tmp_path_factory.mktemp(browser_name))) as harness:
        yield harness.run_setup().start_browser()
