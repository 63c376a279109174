"""The Sites page reports the rules that the structural reader had to replace."""

import pytest

from tests.support import NEW_YEAR, make_search_events


@pytest.mark.parametrize(
    ("readers", "expected_label"),
    [
        (["rules"] * 30 + ["fallback"] * 2, "Rules are stale"),
        (["rules"] * 30 + ["fallback"], "Reading well"),
        (["fallback"] * 2 + ["rules"] * 2, "Sometimes unreadable"),
        (["structural"] * 3, "Reading well"),
    ],
)
def test_stale_rules_label(session, record, readers, expected_label):
    events = []
    for index, reader in enumerate(readers):
        opened, listed = make_search_events("q", NEW_YEAR + index, [], "bing")
        listed.status, listed.reader = "results", reader
        events += [opened, listed]
    record(*events)
    assert f"Bing {expected_label}" in session.get("sites").text
