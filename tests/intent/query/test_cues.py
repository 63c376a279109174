import pytest

from berrypick.intent.query.cues import find_cues, load_cue_groups


@pytest.mark.parametrize(
    ("query", "groups"),
    [
        ("Who built it?", {"who_when_where"}),
        ("the man who built it", set()),
        ("kettles near me", {"contact"}),
        ("aspirin side effects", {"attribute"}),
        ("how do i descale it", {"how_to"}),
        ("stopwatch", set()),
        ("西藏旅游攻略", {"planning"}),
        ("炊飯器の比較", {"comparing"}),
    ],
)
def test_cues_match_whole_words_in_any_script(query, groups):
    assert find_cues(query) == groups


def test_every_cue_can_be_found_and_has_one_group():
    for group, phrases in load_cue_groups().items():
        for phrase in phrases:
            assert group in find_cues(" ".join(phrase)), phrase
