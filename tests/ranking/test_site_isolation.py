"""What a site can read from its own layout must not depend on the history of other sites."""

import msgspec
import pytest

from berrypick.engine import Engine
from berrypick.personalization.click_rates import estimate_click_rates
from berrypick.protocol.actions import Corrected
from berrypick.protocol.settings import Settings
from berrypick.search_log.format import Session
from berrypick.search_log.replay import replay_sessions
from tests.ranking.histories import generate_lines
from tests.ranking.lists import choose_daily, write_note
from tests.support import make_results

SITE_ORDER = [1, 2, 3, 4, 5]


def replay_observable_advice(lines, site):
    """The advice for each line on `site`, without the offers that the page cannot detect."""
    lines = msgspec.convert(sorted(lines, key=lambda line: line["start"]), list[Session])
    advice_list = [
        outputs[0].advice for _, line, outputs in replay_sessions(lines) if line.site == site
    ]
    for advice in advice_list:
        advice.offers = [offer for offer in advice.offers if not offer.cross_site]
    return advice_list


@pytest.mark.parametrize("other_site", ["google", "youtube", None])
@pytest.mark.parametrize("seed", range(2))
def test_advice_is_independent_of_the_history_of_other_sites(seed, other_site):
    own_lines = generate_lines(seed, "bing", 60)
    expected = replay_observable_advice(own_lines, "bing")
    assert any(advice.moves for advice in expected)
    assert any(advice.opened for advice in expected)
    other_lines = generate_lines(seed, other_site, 60)
    assert replay_observable_advice(own_lines + other_lines, "bing") == expected


def test_the_usual_result_from_another_engine_is_offered_and_not_moved(searcher):
    choose_daily(searcher, "tide table", [5, 5, 5])
    advice = searcher.search("tide table", site="bing").advice
    assert advice.order == SITE_ORDER
    assert [(offer.rank, offer.cross_site) for offer in advice.offers] == [(5, True)]
    advice = searcher.search("tide table").advice
    assert [(offer.rank, offer.cross_site) for offer in advice.offers] == [(5, False)]


def test_a_note_applies_on_every_site_of_its_task(searcher):
    results = make_results()
    results[4].title = "Worm farms for a flat"
    write_note(searcher, searcher.search("composting"), what="worm farms for a flat")
    assert searcher.search("composting", results, site="bing").advice.order[0] == 5


def test_marks_survive_a_restart_and_stay_on_their_site(searcher):
    page = searcher.search("composting")
    searcher.send_events(Corrected(at=searcher.now, page=page.id, intent="exploratory"))
    searcher.open_result(page, 2)
    searcher.open_result(searcher.search("composting", site="bing"), 4)
    searcher.engine = Engine(searcher.db, Settings(), None)
    assert searcher.search("composting bins").advice.opened == [2]


def test_youtube_clicks_do_not_change_the_click_rates_of_a_web_engine(searcher):
    initial_rates = estimate_click_rates(searcher.db, "google", "lookup")
    page = searcher.search("tides", site="youtube")
    searcher.open_result(page, 3)
    assert estimate_click_rates(searcher.db, "youtube", page.advice.intent) != initial_rates
    assert estimate_click_rates(searcher.db, "google", page.advice.intent) == initial_rates
