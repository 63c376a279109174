"""Scenarios that simulate each kind of information need."""

from importlib.resources import files
from random import Random

import msgspec
from msgspec import Struct

from berrypick.demo.simulated_user import SimulatedUser
from berrypick.protocol.actions import Kept, Note, Noted
from berrypick.protocol.capture import Result, Signal
from berrypick.protocol.video import WATCH_URL, Video
from berrypick.tasks.model import VIDEO_SITE
from berrypick.text.terms import tokenize_text

_RESULT_COUNT = 8


class DemoTopic(Struct):
    tasks: list[list[str]]
    pages: list[str]
    note: str = ""


class DemoChannel(Struct):
    name: str
    category: str
    hour: int
    daily_probability: float
    videos: list[str]


class DemoNeeds(Struct):
    generic_pages: list[str]
    habits: dict[str, str]
    lookups: dict[str, str]
    subjects: list[DemoTopic]
    channels: list[DemoChannel]


NEEDS = msgspec.toml.decode((files("berrypick.demo") / "needs.toml").read_bytes(), type=DemoNeeds)


def _build_results(pages: list[str]) -> list[Result]:
    return [
        Result(
            rank=rank, url=f"https://{site}.example/{'-'.join(tokenize_text(title))}", title=title
        )
        for rank, (site, title) in enumerate((page.split(": ", 1) for page in pages), 1)
    ]


def _search_for_page(
    user: SimulatedUser, query: str, page: str, rank: int, *signals: Signal
) -> Result:
    """Search for `query` with `page` listed at `rank`, and view the results down to it."""
    pages = [
        template.format(query)
        for template in Random(query).sample(NEEDS.generic_pages, _RESULT_COUNT - 1)
    ]
    pages.insert(rank - 1, page)
    results = _build_results(pages)
    user.open_page(user.random.choice(["google"] * 4 + ["duckduckgo"]), query)
    shown = user.read_list(results, *signals)
    user.view_results(shown[: shown.index(results[rank - 1]) + 1], 3)
    return results[rank - 1]


def simulate_repeat(user: SimulatedUser, query: str) -> None:
    target = _search_for_page(user, query, NEEDS.habits[query], user.random.randint(1, 5))
    user.open_result(target, 20, 240)


def simulate_lookup(user: SimulatedUser, query: str) -> None:
    has_answer_box = user.random.random() < 0.4
    signals: list[Signal] = ["answer_box"] if has_answer_box else []
    target = _search_for_page(
        user, query, NEEDS.lookups[query], user.random.choice([1, 1, 2]), *signals
    )
    if not has_answer_box:
        user.open_result(target, 12, 70)


def simulate_failed_lookup(user: SimulatedUser, query: str) -> None:
    user.open_page("bing", query)
    user.read_list([], status=user.random.choice(["unreadable", "unreadable", "challenge"]))
    simulate_lookup(user, query)


def simulate_exploration(
    user: SimulatedUser, subject: DemoTopic, queries: list[str], read_urls: set[str]
) -> None:
    random = user.random
    for query in queries:
        words = set(tokenize_text(query))
        # The simulated engine ranks by term overlap plus noise.
        overlap = {page: len(words & set(tokenize_text(page))) for page in subject.pages}
        pages = sorted(overlap, key=lambda page: overlap[page] + 2 * random.random(), reverse=True)
        user.open_page("google", query)
        if subject.note and query == queries[2]:
            user.engine.record_event(
                Noted(at=user.now, page=user.page, note=Note(what=subject.note))
            )
        shown = user.read_list(_build_results(pages[:_RESULT_COUNT]))
        user.view_results(shown, 20)
        unread = [result for result in shown if result.url not in read_urls]
        unread.sort(key=lambda result: overlap[pages[result.rank - 1]], reverse=True)
        for result in unread[: random.choice([1, 1, 2])]:
            read_urls.add(result.url)
            if "toptenlists" in result.url or random.random() < 0.15:
                user.open_result(result, 3, 8)
                continue
            user.open_result(result, 40, 420)
            if random.random() < 0.2:
                user.engine.record_event(
                    Kept(at=user.now, page=user.page, url=result.url, title=result.title)
                )


def _build_card(rank: int, channel: DemoChannel, random: Random) -> Result:
    video = Video(
        id=f"demo{random.randrange(10**7):07}",
        channel=channel.name,
        category=channel.category,
        duration=random.randint(300, 1200),
    )
    title = random.choice(channel.videos)
    return Result(rank=rank, url=WATCH_URL + video.id, title=title, video=video)


def simulate_viewing(user: SimulatedUser, channel: DemoChannel) -> None:
    channels = user.random.sample(NEEDS.channels, len(NEEDS.channels))
    cards = [
        _build_card(rank, listed_channel, user.random)
        for rank, listed_channel in enumerate(channels, 1)
    ]
    user.open_page(VIDEO_SITE, surface="home")
    user.view_results(user.read_list(cards), 6)
    card = cards[channels.index(channel)]
    if card.video:
        user.watch_video(card, card.video)
