"""Result lists and helpers for the ranking tests."""

from berrypick.durations import DAY
from berrypick.protocol.actions import Note, Noted
from berrypick.protocol.capture import Result
from berrypick.recommendations.web_advisor import WebAdvisor

COMPOSTING = [
    ("soil.example/start", "Composting at home", "Layer kitchen scraps and dry leaves in a bin."),
    ("news.example/a", "Council hands out bins", "Residents collect free containers on Saturday."),
    ("wire.example/b", "Council hands out bins", "Residents collect free containers Saturday."),
    ("soil.example/heat", "Hot piles", "A heap reaches a high temperature when turned."),
    ("lab.example/heat", "Heap temperature", "Microbes raise the temperature; kitchen scraps rot."),
    ("shop.example/t", "Tumblers compared", "Prices of rotating bins, with delivery included."),
    ("flat.example/w", "Worm farms for a flat", "Red worms eat peelings indoors without smell."),
    ("wiggle.example/w", "Keeping worm farms", "Bedding, leaves and harvesting castings."),
]


def create_results(rows):
    return [
        Result(rank=rank, url=f"https://{url}", title=title, snippet=snippet)
        for rank, (url, title, snippet) in enumerate(rows, 1)
    ]


def create_url_results(*urls):
    return [Result(rank=rank, url=url) for rank, url in enumerate(urls, 1)]


def choose_daily(searcher, query, ranks, results=None, dwell=60):
    for rank in ranks:
        searcher.open_result(searcher.search(query, results), rank, dwell)
        searcher.advance_clock(DAY)


def get_advice_for_intent(searcher, page, intent, **options):
    """Return the advice for `page` under `intent`, ignoring the task's verdict."""
    advisor = WebAdvisor(searcher.engine.context)
    return advisor.create_advice(page, list(page.results.values()), page.opened, intent, **options)


def write_note(searcher, page, **parts):
    searcher.send_events(Noted(at=searcher.now, page=page.id, note=Note(**parts)))
    return page.advice
