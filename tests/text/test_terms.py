import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.terms import (
    compute_jaccard,
    extract_content_terms,
    extract_key_terms,
    extract_trigrams,
    get_query_key,
    tokenize_text,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tide  TABLE, Brighton!", "tide table brighton"),
        ("c++ vs c#", "c++ vs c#"),
        ("ｉＰｈｏｎｅ１５", "iphone15"),
        ("港版iphone6 关税", "港版 iphone6 关税"),
        ("東京の天気", "東京 京の の天 天気"),
        ("猫", "猫"),
        ("Погода в Москве", "погода в москве"),
        ("भारत का इतिहास", "भारत का इतिहास"),
        ("서울 날씨", "서울 날씨"),
        ("?!", ""),
    ],
)
def test_text_is_tokenized_in_any_script(text, expected):
    assert tokenize_text(text) == tuple(expected.split())


def test_stop_words_are_removed_unless_no_term_would_remain():
    assert extract_content_terms("what is the boiling point") == ("boiling", "point")
    assert extract_content_terms("the who") == ("the", "who")


def test_key_terms_are_the_longest_three():
    assert extract_key_terms("why did the western roman empire fall") == [
        "western",
        "empire",
        "roman",
    ]


@given(st.lists(st.text("abcé東京", min_size=1), min_size=1), st.randoms())
def test_query_key_ignores_order_and_case(words, rng):
    shuffled = rng.sample(words, len(words))
    assert get_query_key(" ".join(words)) == get_query_key("  ".join(shuffled).upper())


@given(st.text(), st.text())
def test_jaccard_is_symmetric_and_bounded(a, b):
    assert (
        0
        <= compute_jaccard(extract_trigrams(a), extract_trigrams(b))
        == compute_jaccard(extract_trigrams(b), extract_trigrams(a))
        <= 1
    )
