import pytest

from berrypick.client import connect
from berrypick.durations import DAY
from berrypick.errors import BerrypickError
from berrypick.protocol.actions import Kept, Renamed
from berrypick.protocol.requests import GetMarkdown, GetPanel
from berrypick.recommendations.exploration.markdown import render_task_markdown
from berrypick.recommendations.exploration.panel import build_panel
from tests.ranking.lists import COMPOSTING, create_results, write_note
from tests.support import make_search_events

RESULTS = create_results(COMPOSTING)


def set_kept(searcher, page, url, title="", kept=True):
    searcher.send_events(Kept(at=searcher.now, page=page.id, url=url, title=title, kept=kept))


def test_going_back_to_a_list_is_no_new_step(searcher):
    searcher.open_result(searcher.search("composting", RESULTS), 1)
    searcher.open_result(searcher.search("composting", RESULTS), 7, dwell=20)
    trail = build_panel(searcher.db, searcher.search("composting worms", RESULTS)).trail
    assert [(step.query, [link.seconds for link in step.opened]) for step in trail] == [
        ("composting", [60, 20]),
        ("composting worms", []),
    ]


def test_a_thread_resumed_next_week_picks_up_where_it_stopped(searcher):
    page = searcher.search("composting with worms", RESULTS)
    searcher.open_result(page, 7, dwell=200)
    searcher.open_result(page, 6, dwell=4)
    set_kept(searcher, page, RESULTS[6].url)
    set_kept(searcher, page, RESULTS[7].url)
    searcher.advance_clock(DAY)
    searcher.open_result(searcher.search("train times"), 1)
    searcher.advance_clock(6 * DAY)
    page = searcher.search("composting with worms in winter", RESULTS)
    set_kept(searcher, page, RESULTS[7].url, kept=False)
    panel = build_panel(searcher.db, page)
    assert [step.query for step in panel.trail] == ["composting with worms", page.query]
    assert [link.url for link in panel.earlier] == [RESULTS[6].url]
    assert [link.url for link in panel.kept] == [RESULTS[6].url]


def test_markdown_holds_the_task_and_keeps_text_as_text(searcher):
    page = searcher.search("composting", RESULTS)
    searcher.open_result(page, 1, dwell=130)
    searcher.send_events(Renamed(at=searcher.now, page=page.id, name="My *heap*"))
    write_note(searcher, page, what="line\n# two")
    set_kept(searcher, page, "https://a.example/x_(y) z", "<img src=x> [a](b)")
    set_kept(searcher, page, "javascript:alert(1)", "Trap")
    lines = render_task_markdown(searcher.db, page).splitlines()
    assert lines[0] == r"# My \*heap\*"
    assert {
        r"- What: line \# two",
        r"- [\<img src=x\> \[a\](b)](https://a.example/x_%28y%29%20z)",
        "- Trap",
        "  - [Composting at home](https://soil.example/start) (2 min)",
    } <= set(lines)


def test_the_daemon_answers_before_the_list_is_committed(home, daemon):
    events = make_search_events("composting", results=RESULTS)
    with connect(home) as client:
        client.send(client.create_batch(events))
        [step] = client.send_request(GetPanel(page=events[0].page))["trail"]
        assert step["query"] == "composting"
        assert client.send_request(GetMarkdown(page=events[0].page)).startswith("# composting\n")
        with pytest.raises(BerrypickError, match="not in the log"):
            client.send_request(GetPanel(page="unknown"))
