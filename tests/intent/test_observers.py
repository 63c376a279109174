"""Tests each observer through the opinion that is stored in a verdict."""

import pytest

from berrypick.durations import DAY
from berrypick.intent.classifier import IntentClassifier
from berrypick.protocol.actions import Kept, Note, Noted
from berrypick.protocol.capture import PageOpened, PageViewed, Result
from berrypick.protocol.fields import INTENTS
from berrypick.protocol.video import Played, Video


@pytest.fixture
def get_top_intent(searcher):
    """A function that returns an observer's most believed intent, or None if it abstains."""

    def get_top_intent(page, observer):
        verdict = IntentClassifier(searcher.engine.context).compute_verdict(page, searcher.now)
        masses = verdict.observers.get(observer)
        return masses and INTENTS[masses.index(max(masses[:3]))]

    return get_top_intent


def build_results(*titles, host=None):
    return [
        Result(rank=rank, url=f"https://{host or f'site{rank}.example'}/{rank}", title=title)
        for rank, title in enumerate(titles, 1)
    ]


def test_query(searcher, get_top_intent):
    assert get_top_intent(searcher.search("outlook login"), "query") == "lookup"
    assert (
        get_top_intent(searcher.search("causes of the french revolution"), "query") == "exploratory"
    )


def test_note(searcher, get_top_intent):
    page = searcher.search("heat pumps")
    assert get_top_intent(page, "note") is None
    searcher.send_events(
        Noted(at=searcher.now, page=page.id, note=Note(why="to compare my options"))
    )
    assert get_top_intent(page, "note") == "exploratory"


@pytest.mark.parametrize(
    ("signal", "intent"), [("answer_box", "lookup"), ("site_links", "lookup"), ("news", None)]
)
def test_signals(searcher, get_top_intent, signal, intent):
    assert get_top_intent(searcher.search("mercury", signals=[signal]), "signals") == intent


@pytest.mark.parametrize(
    ("query", "results", "intent"),
    [
        ("tide times", build_results("Home", host="www.tidetimes.com"), "lookup"),
        ("www.harbour.org", [], "lookup"),
        ("harbour", build_results(*"vwxyz", host="port.example"), "lookup"),
        ("capital of peru", build_results(*(f"Lima {n}" for n in range(5))), "lookup"),
        ("peru", build_results("History", "Food", "Hiking", "Economy", "Birds"), "exploratory"),
        ("peru", build_results("", "", "", "", ""), None),
    ],
)
def test_results(searcher, get_top_intent, query, results, intent):
    assert get_top_intent(searcher.search(query, results), "results") == intent


@pytest.mark.parametrize(
    ("visits", "intent"),
    [
        ([], None),
        ([(1, 40)], "lookup"),
        ([(4, 40)], None),
        ([(1, 3), (2, 2), (3, 4)], "lookup"),
        ([(1, 90), (3, 60)], "exploratory"),
    ],
)
def test_behaviour_from_clicks_and_dwell(searcher, get_top_intent, visits, intent):
    page = searcher.search("mercury")
    for rank, dwell in visits:
        searcher.open_result(page, rank, dwell)
    assert get_top_intent(page, "behaviour") == intent


def test_behaviour_without_a_click(searcher, get_top_intent):
    page = searcher.search("mercury", signals=["answer_box"])
    searcher.send_events(PageViewed(at=searcher.now + 4, page=page.id, attended=4))
    assert get_top_intent(page, "behaviour") == "lookup"
    other = searcher.search("gardening")
    searcher.send_events(
        PageViewed(at=searcher.now + 9, page=other.id, attended=9, scroll_depth=0.9)
    )
    assert get_top_intent(other, "behaviour") == "exploratory"
    searcher.send_events(Kept(at=searcher.now, page=page.id, url="https://a.example/"))
    assert get_top_intent(page, "behaviour") == "exploratory"


def test_berry_picking_uses_past_tasks_of_the_query(searcher, get_top_intent):
    assert get_top_intent(searcher.search("bees"), "berry_picking") is None
    for query in ("bees decline", "bees pesticides", "pesticides ban europe", "pesticides ban"):
        searcher.advance_clock(200)
        page = searcher.search(query)
    assert get_top_intent(page, "berry_picking") == "exploratory"
    searcher.advance_clock(DAY)
    assert get_top_intent(searcher.search("bees"), "berry_picking") == "exploratory"


@pytest.mark.parametrize(("delay", "intent"), [(20, "lookup"), (100, "exploratory")])
def test_video_tree(searcher, get_top_intent, delay, intent):
    search = searcher.search("knife sharpening", site="youtube")
    searcher.advance_clock(delay)
    watch = PageOpened(at=searcher.now, page="w", site="youtube", surface="watch", source=search.id)
    searcher.send_events(watch)
    intents = []
    for play in "abc":
        intents.append(get_top_intent(search, "video_tree"))
        searcher.send_events(Played(at=searcher.now, page="w", play=play, video=Video(id=play)))
    assert [*intents, get_top_intent(search, "video_tree")] == [None, intent, intent, None]


def test_history_and_familiar(searcher, get_top_intent):
    searcher.open_result(searcher.search("tide tables"), 3)
    searcher.advance_clock(DAY)
    same, other = searcher.search("tide tables"), searcher.search("harbour webcam")
    assert get_top_intent(same, "history") == "repeat"
    assert get_top_intent(same, "familiar") is get_top_intent(other, "history") is None
    assert get_top_intent(other, "familiar") in ("lookup", "repeat")
