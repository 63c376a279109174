from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.stemming import MAX_STEM_LENGTH, stem_word
from berrypick.text.terms import tokenize_text


@pytest.mark.parametrize(
    "forms",
    [
        "run runs running",
        "bake baked baking",
        "city cities",
        "receta recetas",
        "ricetta ricette",
        "wohnung wohnungen",
        "książka książki",
        "книга книги книгами",
        "δρόμος δρόμοι",
        "लड़का लड़के",
        "كتاب الكتاب",
    ],
)
def test_inflections_share_a_stem(forms):
    assert len(set(map(stem_word, tokenize_text(forms)))) == 1


@pytest.mark.parametrize("words", ["news new", "plant planet", "c c++ c#", "東京 京都"])
def test_unrelated_words_have_different_stems(words):
    assert len(set(map(stem_word, words.split()))) == len(words.split())


@given(st.text())
def test_every_term_has_a_bounded_nonempty_stem(text):
    assert all(0 < len(stem_word(term)) <= MAX_STEM_LENGTH for term in tokenize_text(text))


def test_concurrent_calls_return_the_same_stems():
    words = [f"b{index}ings" for index in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(stem_word.__wrapped__, words)) == list(map(stem_word, words))
