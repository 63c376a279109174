"""Ranking hints: what the daemon decides before a page's list exists."""

import msgspec
import pytest

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.protocol.actions import Note, Noted, SitePreferred
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.hints import RankingHint
from berrypick.protocol.settings import Settings
from berrypick.search_log.format import Session
from berrypick.search_log.replay import replay_sessions
from berrypick.text.urls import get_host
from tests.ranking.histories import generate_lines
from tests.ranking.lists import choose_daily
from tests.support import make_results

USUAL_URL = make_results()[3].url


def request_hint(searcher, query, site="google", **fields):
    opened = PageOpened(at=searcher.now + 5, page="hint", site=site, query=query, **fields)
    return searcher.engine.create_hint(opened)


def replay_with_hints(monkeypatch, lines):
    """Return (site, hint, results, advice) for each line, with a hint requested before its page."""
    hints, handle_event = [], Engine.handle_event

    def handle_with_hint(engine, event, **options):
        if isinstance(event, PageOpened):
            hints.append(engine.create_hint(msgspec.structs.replace(event, page="hint")))
        return handle_event(engine, event, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Engine, "handle_event", handle_with_hint)
        return [
            (line.site, hints[-1], line.interactions[0].results, outputs[0].advice)
            for _, line, outputs in replay_sessions(convert_lines(lines))
        ]


def convert_lines(lines):
    return msgspec.convert(sorted(lines, key=lambda line: line["start"]), list[Session])


def test_a_new_search_needs_no_advice(searcher):
    assert request_hint(searcher, "facebook login") == RankingHint()
    assert request_hint(searcher, None, "youtube", surface="home") == RankingHint()


@pytest.mark.parametrize("query", ["tide table", "table tide", "tide tabel"])
def test_the_usual_result_goes_first_for_the_same_need(searcher, query):
    choose_daily(searcher, "tide table", [4, 4, 4])
    assert request_hint(searcher, query).first_url == USUAL_URL
    assert searcher.search(query).advice.order[0] == 4


def test_another_need_or_site_gets_no_usual_result(searcher):
    choose_daily(searcher, "tide table", [4, 4, 4])
    for hint in (
        request_hint(searcher, "tide table api"),
        request_hint(searcher, "tide table", "bing"),
    ):
        assert (hint.first_url, hint.advice_hosts, hint.needs_advice) == (None, [], False)


def test_a_self_test_waits_for_the_interleaved_order(searcher):
    choose_daily(searcher, "tide table", [4, 4, 4])
    searcher.engine.context.settings = Settings(self_test=True)
    hint = request_hint(searcher, "tide table")
    assert (hint.first_url, hint.advice_hosts) == (None, [get_host(USUAL_URL)])


def test_a_typed_host_waits_for_advice_if_it_is_listed(searcher):
    assert request_hint(searcher, "www.example.com").advice_hosts == ["example.com"]


def test_a_note_needs_advice_until_its_task_ends(searcher):
    page = searcher.search("compost worms")
    searcher.send_events(Noted(at=searcher.now, page=page.id, note=Note(what="a flat")))
    assert request_hint(searcher, "compost worms indoors").needs_advice
    searcher.advance_clock(DAY)
    assert not request_hint(searcher, "facebook login").needs_advice


def test_site_levels_include_the_exceptions_to_a_parent_domain(searcher):
    levels = {"example.com": "hide", "docs.example.com": "normal"}
    searcher.send_events(
        *(SitePreferred(at=searcher.now, host=host, level=level) for host, level in levels.items())
    )
    assert request_hint(searcher, "anything").site_levels == levels


@pytest.mark.parametrize("seed", range(2))
def test_hints_predict_the_advice_and_do_not_change_it(monkeypatch, seed):
    lines = generate_lines(seed, "bing", 60)
    rows = replay_with_hints(monkeypatch, lines)
    expected = [outputs[0].advice for *_, outputs in replay_sessions(convert_lines(lines))]
    assert [advice for *_, advice in rows] == expected
    assert any(hint.first_url for _, hint, *_ in rows)
    for _, hint, results, advice in rows:
        if hint.needs_advice or any(get_host(r.url) in hint.advice_hosts for r in results):
            continue
        predicted = sorted(results, key=lambda result: result.url != hint.first_url)
        assert [result.rank for result in predicted] == advice.order


def test_hints_are_independent_of_the_history_of_other_sites(monkeypatch):
    def list_hints(lines):
        return [hint for site, hint, *_ in replay_with_hints(monkeypatch, lines) if site == "bing"]

    lines = generate_lines(0, "bing", 40)
    assert list_hints(lines + generate_lines(0, "google", 40)) == list_hints(lines)
