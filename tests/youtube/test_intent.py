import pytest

from berrypick.protocol.video import Previewed
from tests.youtube.catalogue import BAIT, CHESS, TYRES, VOLCANOES
from tests.youtube.viewer import Viewer

HOME = [*BAIT[:5], CHESS[4], VOLCANOES[0], CHESS[5]]
BESIDE = [CHESS[6], CHESS[7], *BAIT[:2], *VOLCANOES[1:6]]


def test_the_home_page_alone_says_nothing_and_is_left_alone(viewer):
    viewer.open_page("home", HOME)
    assert viewer.intent == "unsure"
    assert viewer.titles == [clip.title for clip in HOME]
    assert viewer.offered == []


def test_the_usual_hour_of_a_strong_habit_is_enough(searcher):
    viewer = Viewer(searcher)
    viewer.import_watches(CHESS[:4] * 3, first=13, step=1)
    assert viewer.open_page("home", HOME).intent == "unsure"
    assert viewer.end_task(19 * 3600).open_page("home", HOME).intent == "repeat"


def test_the_subscriptions_page_and_a_habitual_channels_name_are_repeats(viewer):
    assert viewer.open_page("subscriptions", HOME).intent == "repeat"
    assert viewer.end_task().search("rook lift", HOME).intent == "repeat"


def test_each_change_of_purpose_is_followed_within_two_actions(viewer):
    viewer.open_page("home", HOME).watch_clip(CHESS[4], HOME).watch_clip(CHESS[5], HOME)
    assert viewer.intent == "repeat"
    viewer.watch_clip(VOLCANOES[0], BESIDE).watch_clip(VOLCANOES[3], BESIDE)
    assert viewer.intent == "exploratory"
    viewer.watch_clip(VOLCANOES[4], BESIDE).watch_clip(CHESS[6], BESIDE).watch_clip(CHESS[7], HOME)
    assert viewer.intent == "repeat"
    viewer.search("how to fix a flat bike tyre", TYRES).watch_clip(TYRES[0], BESIDE)
    assert viewer.intent == "lookup"
    viewer.watch_clip(VOLCANOES[1], HOME).watch_clip(BAIT[3], HOME)
    assert viewer.intent == "exploratory"


@pytest.mark.parametrize(("seconds", "intent"), [(300, "exploratory"), (4, "lookup")])
def test_more_videos_mean_exploring_only_if_they_were_watched(viewer, seconds, intent):
    viewer.search("fix a flat bicycle tyre", TYRES)
    for clip in TYRES:
        viewer.watch_clip(clip, TYRES, seconds)
    assert viewer.intent == intent


def test_previewing_card_after_card_is_exploring(viewer):
    viewer.open_page("home", HOME)
    for clip in BAIT[:5]:
        viewer.send_event(Previewed, video=clip.id, seconds=3)
    assert viewer.page.task.verdict.intent == "exploratory"
