import random

from berrypick.durations import DAY
from berrypick.protocol.capture import Suggestion, SuggestionsRead
from berrypick.ranking.result_text import extract_stems
from berrypick.recommendations.exploration.panel import build_panel
from tests.ranking.lists import create_results

RESULTS = create_results(
    [("worms.example/", "Worm farms for composting", ""), ("heat.example/", "Hot heaps", "")]
)


def search_with_suggestions(searcher, query, *suggested_queries):
    page = searcher.search(query, RESULTS)
    suggestions = [Suggestion(query=text) for text in suggested_queries]
    searcher.send_events(SuggestionsRead(at=searcher.now, page=page.id, suggestions=suggestions))
    return page


def test_nothing_is_offered_without_suggestions_or_earlier_queries(searcher):
    assert build_panel(searcher.db, searcher.search("composting", RESULTS)).next_queries == []


def test_suggestions_that_the_task_has_not_covered_come_first(searcher):
    suggested = ["composting worm farms", "What is composting?", "Why does composting smell?"]
    page = search_with_suggestions(searcher, "composting", *suggested)
    assert build_panel(searcher.db, page).next_queries == [suggested[0], suggested[2]]
    searcher.open_result(page, 1)
    assert build_panel(searcher.db, page).next_queries == [suggested[2], suggested[0]]


def test_only_earlier_queries_that_led_to_a_read_page_are_offered(searcher):
    searcher.open_result(searcher.search("composting with worms indoors", RESULTS), 1, dwell=90)
    searcher.open_result(searcher.search("composting with worms quickly", RESULTS), 2, dwell=3)
    searcher.advance_clock(7 * DAY)
    panel = build_panel(searcher.db, searcher.search("composting with worms", RESULTS))
    assert len(panel.trail) == 3
    assert panel.next_queries == ["composting with worms indoors"]


def test_each_next_query_is_a_suggestion_that_adds_a_stem(searcher):
    generator = random.Random(13)
    words = ["heap", "heaps", "worm", "smell", "winter", "the", "堆肥", "bins", "straw", "lime"]
    for _ in range(20):
        searcher.advance_clock(DAY)
        suggested = [" ".join(generator.sample(words, 2)) for _ in range(12)]
        page = search_with_suggestions(searcher, generator.choice(words), *suggested)
        next_queries = build_panel(searcher.db, page).next_queries
        assert 1 <= len(next_queries) <= 5
        covered = extract_stems(page.query)
        for query in next_queries:
            assert query in suggested
            assert extract_stems(query) - covered
            covered |= extract_stems(query)
