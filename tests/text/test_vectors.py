import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.text.vectors import DIMENSIONS, embed_text


@given(st.text())
def test_embedding_has_unit_length_or_is_zero(text):
    embedding = embed_text(text)
    assert (embedding.shape, embedding.dtype) == ((DIMENSIONS,), np.float32)
    assert round(float(embedding @ embedding), 3) in (0, 1)


@pytest.mark.parametrize(
    ("text", "related", "unrelated"),
    [
        ("car insurance", "auto coverage", "tomato soup"),
        ("рецепт борща", "борщ рецепты", "погода завтра"),
        ("python список", "сортировка списка python", "погода завтра"),
        ("서울 날씨", "서울 주말 날씨", "김치 만드는 법"),
        ("تاريخ الأندلس", "سقوط الأندلس", "طقس اليوم"),
        ("北京旅游攻略", "北京旅游 住宿", "手机电池维修"),
    ],
)
def test_cosine_has_the_same_scale_in_every_script(text, related, unrelated):
    assert embed_text(text) @ embed_text(related) > 0.4
    assert embed_text(text) @ embed_text(unrelated) < 0.2
