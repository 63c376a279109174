import time
from contextlib import closing

import pytest

from tests.browser.harness import BROWSERS, BrowserHarness
from tests.browser.youtube.simulator import YouTubeSimulator
from tests.youtube.catalogue import CHESS
from tests.youtube.viewer import create_watch_events


@pytest.fixture(scope="package", params=BROWSERS)
def shared_harness(request, tmp_path_factory):
    """One browser for this directory, since startup takes longer than most tests."""
    with closing(BrowserHarness(request.param, tmp_path_factory.mktemp(request.param))) as harness:
        yield harness.run_setup().start_browser()


@pytest.fixture
def harness(shared_harness):
    """Reset the event log to watches of one chess channel on four recent days."""
    harness = shared_harness
    harness.seed_events(create_watch_events(CHESS[:4], time.time()))
    harness.change_settings(fetch_videos=False, excluded_words=[])
    yield harness
    harness.close_tabs()


@pytest.fixture
def youtube(harness):
    return YouTubeSimulator(harness.web)
