import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.public_suffixes import strip_host_suffixes, strip_public_suffix


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("news.bbc.co.uk", "news.bbc"),
        ("spiegel.de", "spiegel"),
        ("tides.github.io", "tides"),
        ("tides.example", "tides"),
        ("gov.uk", "gov"),
        ("localhost", "localhost"),
        ("192.0.2.1", "192.0.2.1"),
    ],
)
def test_public_suffix_is_removed_from_a_host(host, expected):
    assert strip_public_suffix(host) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("spiegel.de news", "spiegel news"),
        ("asahi.co.jp", "asahi"),
        ("https://docs.rs/serde", "https://docs/serde"),
        ("node.js setup.py user.email 3.14", "node.js setup.py user.email 3.14"),
    ],
)
def test_only_hosts_in_a_query_lose_their_suffix(query, expected):
    assert strip_host_suffixes(query) == expected


@given(st.text() | st.text("ab.-:/ comuk"))
def test_any_text_is_accepted(text):
    assert text.startswith(strip_public_suffix(text))
    assert len(strip_host_suffixes(text)) <= len(text)
