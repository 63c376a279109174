import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.lexical_similarity import compute_lexical_similarity, is_site_name

MIN_QUERY_SIMILARITY = 0.4


@pytest.mark.parametrize(
    ("query", "earlier", "min_similarity"),
    [
        ("table Tide", "tide table", 1),
        ("www.tidetable.com", "tide table", 1),
        ("gezeiten.de", "gezeiten", 1),
        ("tdie table", "tide table", 0.9),
        ("tide tab", "tide table", 0.8),
        ("tide table today", "tide table", MIN_QUERY_SIMILARITY),
        ("潮汐时间", "潮汐时间表", MIN_QUERY_SIMILARITY),
    ],
)
def test_reformulations_score_above_the_threshold(query, earlier, min_similarity):
    assert compute_lexical_similarity(query, earlier) >= min_similarity


@pytest.mark.parametrize(
    ("query", "earlier"),
    [("bus 14", "bus 15"), ("cat", "car"), ("c#", "c++"), ("tide table", "moon"), ("", "")],
)
def test_unrelated_queries_score_below_the_threshold(query, earlier):
    assert compute_lexical_similarity(query, earlier) < MIN_QUERY_SIMILARITY


@given(st.text(), st.text())
def test_similarity_is_between_zero_and_one(query, earlier):
    assert 0 <= compute_lexical_similarity(query, earlier) <= 1


def test_site_name_matches_with_or_without_url_syntax():
    assert is_site_name("tide times", "https://www.tidetimes.co.uk/")
    assert is_site_name("http://www.tidetimes.com", "http://tidetimes.com")
    assert is_site_name("spiegel", "https://www.spiegel.de/")
    assert is_site_name("asahi.co.jp", "https://asahi.co.jp/")
    assert is_site_name("docs.rs", "https://docs.rs/")
    assert not is_site_name("tide", "https://tidetimes.com/")
