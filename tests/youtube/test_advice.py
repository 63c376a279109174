import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.durations import DAY
from berrypick.protocol.actions import Corrected
from berrypick.protocol.fields import INTENTS
from berrypick.protocol.settings import Settings
from berrypick.protocol.video import Channel, Dismissed, OffersSeen, Subscribed
from berrypick.store.database import open_database
from tests.support import Searcher
from tests.youtube.catalogue import BAIT, CHESS, CLIPS, TYRES, VOLCANOES, Clip
from tests.youtube.viewer import Viewer, create_card


def get_titles(clips):
    return [clip.title for clip in clips]


def start_repeat_task(viewer):
    """Start a new task whose intent is repeat."""
    return viewer.end_task().open_page("home", CHESS[:1]).watch_clip(CHESS[0], BAIT[:3])


def test_a_repeat_lifts_unwatched_videos_of_habits_then_subscriptions(viewer, searcher):
    searcher.send_events(
        Subscribed(at=searcher.now - DAY, channels=[Channel(name=BAIT[4].channel)])
    )
    started = create_card(7, CHESS[6], started=True)
    viewer.open_page("home", CHESS[4:5]).watch_clip(CHESS[4], [])
    viewer.open_page("home", [*BAIT[:5], CHESS[1], started, CHESS[5]])
    assert viewer.titles[:3] == get_titles([CHESS[5], BAIT[4], BAIT[0]])
    assert viewer.titles[-2:] == get_titles([CHESS[1], CHESS[6]])


def test_a_lookup_keeps_the_search_order_and_puts_an_off_topic_shelf_last(viewer):
    shelf = [create_card(1, BAIT[0], shelf="lead"), create_card(2, BAIT[1], shelf="member")]
    viewer.search("how to fix a flat bike tyre", [*shelf, TYRES[2], BAIT[2], *TYRES[:2]])
    assert viewer.intent == "lookup"
    assert viewer.page.advice.order == [3, 2, 4, 5, 6, 1]


def test_a_lookup_with_nothing_close_is_left_alone(viewer):
    viewer.search("как заклеить камеру велосипеда", BAIT[:6]).send_event(Corrected, intent="lookup")
    assert viewer.titles == get_titles(BAIT[:6])


def test_a_video_watched_years_ago_is_found_from_a_vague_description(searcher):
    viewer = Viewer(searcher)
    viewer.import_watches([BAIT[10]], first=900)
    since = [Clip(f"Episode {n} of the old garden show", "Allotment") for n in range(300)]
    viewer.import_watches(since, first=800)
    viewer.search("that guy restoring an old rusty plane", BAIT[:5])
    assert viewer.offered == [BAIT[10].title]
    assert viewer.page.advice.offers[0].reason == "You watched this 2 years ago."
    viewer.end_task().search("restoration of a rusty plane", [*BAIT[:5], BAIT[10]])
    assert (viewer.titles[0], viewer.offered) == (BAIT[10].title, [])


def test_exploring_spreads_channels_and_lowers_the_habit(viewer):
    viewer.search("learn about volcanoes", VOLCANOES)
    assert viewer.intent == "exploratory"
    assert viewer.titles.index(VOLCANOES[2].title) > viewer.titles.index(VOLCANOES[4].title)
    viewer.watch_clip(VOLCANOES[0], [CHESS[6], *BAIT[:2], *VOLCANOES[1:5]])
    assert viewer.titles[:2] == get_titles(VOLCANOES[3:5])
    assert viewer.titles.index(CHESS[6].title) >= 4
    assert len(viewer.offered) == 4
    assert set(viewer.offered) < set(get_titles(VOLCANOES[5:]))


def test_interests_are_learned_and_can_be_edited(viewer, searcher):
    viewer.import_watches(VOLCANOES[3:6])
    more = VOLCANOES[3]._replace(title="Life around deep sea vents")
    viewer.open_page("home", [more, TYRES[1]])

    def get_offered_titles(**settings):
        searcher.engine.context.settings = Settings(**settings)
        viewer.end_task().open_page("home", BAIT).send_event(Corrected, intent="exploratory")
        return viewer.offered

    assert get_offered_titles() == [more.title]
    edited = get_offered_titles(
        removed_interests=("science & technology",), added_interests=("bicycles",)
    )
    assert edited == [TYRES[1].title]


def test_an_addition_passed_over_twice_is_not_offered_again(viewer):
    viewer.open_page("subscriptions", [CHESS[1], CHESS[8]])
    for _ in range(2):
        assert start_repeat_task(viewer).offered == [CHESS[8].title]
        viewer.send_event(OffersSeen, videos=[CHESS[8].id])
    assert start_repeat_task(viewer).offered == []


def test_a_dismissed_offer_is_never_repeated(viewer):
    viewer.open_page("subscriptions", CHESS[8:])
    assert start_repeat_task(viewer).offered == get_titles(CHESS[8:])
    viewer.send_event(Dismissed, video=CHESS[8].id)
    assert start_repeat_task(viewer).offered == [CHESS[9].title]


def test_self_test_advice_has_no_moves_or_offers(viewer, searcher):
    viewer.open_page("subscriptions", CHESS[8:])
    searcher.engine.context.settings = Settings(self_test=True)
    advice = (
        viewer.open_page("home", CHESS[:1]).watch_clip(CHESS[0], [*BAIT[:3], CHESS[5]]).page.advice
    )
    assert (advice.blind, advice.moves, advice.offers) == (True, [], [])
    assert len(advice.teams) == len(advice.order) == 4


@pytest.mark.parametrize("intent", INTENTS)
@given(
    listed=st.lists(st.tuples(st.sampled_from(list(CLIPS.values())), st.booleans()), max_size=12),
    query=st.sampled_from([None, "volcanoes", "queen sacrifice", "?", "猫"]),
)
def test_any_list_keeps_its_cards_and_gains_nothing_that_it_has(intent, listed, query):
    viewer = Viewer(Searcher(open_database(None)))
    viewer.import_watches(CHESS[:4])
    viewer.open_page("subscriptions", CHESS + VOLCANOES).end_task()
    cards = [
        create_card(n, clip, shelf="member" if fixed else None)
        for n, (clip, fixed) in enumerate(listed, 1)
    ]
    viewer.open_page("search" if query else "home", cards, query).send_event(
        Corrected, intent=intent
    )
    order = viewer.page.advice.order
    assert sorted(order) == [result.rank for result in cards]
    assert all(order[r.rank - 1] == r.rank for r in cards if r.video.shelf)
    assert not set(viewer.offered) & {result.title for result in cards}
    assert query or not set(viewer.offered) & set(get_titles(CHESS[:4]))
