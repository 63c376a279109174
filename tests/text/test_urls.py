import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.urls import canonicalize_url, get_host, is_root_url, list_parent_domains


@pytest.mark.parametrize(
    "variant",
    [
        "http://www.Tides.example/café/?b=2&a=1",
        "https://m.tides.example:443/caf%C3%A9?a=1&utm_medium=x&b=2&gclid=9#now",
        "tides.example/café/index.html?a=1&b=2",
    ],
)
def test_url_variants_share_a_canonical_form(variant):
    assert canonicalize_url(variant) == "tides.example/café?a=1&b=2"


def test_different_pages_have_different_canonical_forms():
    pages = ["a.example/watch?v=x", "a.example/watch?v=X", "b.a.example/watch?v=x", "a.example:81"]
    assert len({canonicalize_url(page) for page in [*pages, "a.example"]}) == 5


def test_hosts_and_root_urls_are_parsed():
    assert get_host("https://user@en.m.wiki.example/a") == "en.wiki.example"
    assert get_host("https://m.example/") == "m.example"
    assert list_parent_domains("en.wiki.example") == ["en.wiki.example", "wiki.example", "example"]
    assert is_root_url("https://wiki.example/?utm_source=x")
    assert not is_root_url("https://wiki.example/?page=2")


@given(st.text())
def test_canonical_form_starts_with_the_host(text):
    assert canonicalize_url(text).startswith(get_host(text))
