import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.durations import DAY
from berrypick.engine import Engine
from berrypick.protocol.actions import Corrected
from berrypick.protocol.capture import PageOpened, Result, Suggestion, SuggestionsRead
from berrypick.protocol.settings import Settings
from berrypick.store.log import decode_event
from berrypick.tasks.query_similarity import compute_query_similarity, represent_query
from berrypick.tasks.segmentation import MAX_TASK_PAGES
from tests.support import needs_reference
from tests.tasks.interleaving import measure_segmentation, read_reference_sessions


def open_youtube_page(searcher, surface, source=None, url=None):
    searcher.advance_clock(5)
    opened = PageOpened(
        at=searcher.now,
        page=f"{surface}-{searcher.now}",
        site="youtube",
        surface=surface,
        source=source and source.id,
        url=url,
    )
    searcher.send_events(opened)
    return searcher.engine.task_cache.get_page(opened.page)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("roman empire", "why did the roman empire fall"),
        ("myspace", "mysapce"),
        ("www.mapquest.com", "map quest"),
        ("北京旅游攻略", "北京旅游 住宿"),
        ("東京 ラーメン", "ラーメン おすすめ 新宿"),
        ("история рима", "история римской империи"),
    ],
)
def test_reformulation_continues_the_task(searcher, first, second):
    assert searcher.search(first).task is searcher.search(second).task


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("roman empire", "gmail"),
        ("what is a tort", "what is dns"),
        ("www.ebay.com", "www.myspace.com"),
        ("北京旅游攻略", "手机电池维修"),
        ("погода завтра", "рецепт борща"),
        ("طقس اليوم", "تاريخ الأندلس"),
    ],
)
def test_unrelated_query_starts_a_task_regardless_of_gap(searcher, first, second):
    before = searcher.search(first).task
    assert searcher.search(second).task is not before
    searcher.advance_clock(DAY)
    assert searcher.search(first).task.thread == before.thread


def test_tasks_interleave_across_engines(searcher):
    tides = searcher.search("tide tables brighton")
    sorting = searcher.search("python sort list", site="bing")
    assert searcher.search("brighton tide times", site="youtube").task is tides.task
    assert searcher.search("python sort dict by value").task is sorting.task


def test_a_thread_resumes_after_weeks_and_a_restart(searcher):
    first = searcher.search("sourdough starter feeding").task
    for n in range(40):
        searcher.advance_clock(DAY)
        searcher.search(f"errand{n}", [])
    searcher.advance_clock(DAY)
    searcher.engine = Engine(searcher.db, Settings(), None)
    resumed = searcher.search("feeding schedule for a sourdough starter").task
    assert (resumed.id == first.id, resumed.thread) == (False, first.thread)


def test_unrelated_daily_queries_stay_in_separate_threads(searcher):
    for _ in range(4):
        searcher.advance_clock(DAY)
        mail, weather = searcher.search("gmail").task, searcher.search("weather").task
    assert mail.thread != weather.thread
    assert len(mail.pages) == len(weather.pages) == 1


@pytest.mark.parametrize("gap_seconds", [0, 60, 300])
@pytest.mark.parametrize(
    "query", ["bus fares", "guitar chords", "gmail", "what is a tort", "погода завтра"]
)
def test_time_alone_joins_neither_task_nor_thread(searcher, query, gap_seconds):
    first = searcher.search("composting with worms").task
    searcher.advance_clock(gap_seconds)
    assert searcher.search(query).task.thread != first.thread


@pytest.mark.parametrize(
    "query", ["git delete remote branch", "postgres create index", "npm install error"]
)
def test_unrelated_programming_query_starts_a_task(searcher, query):
    first = searcher.search("sqlalchemy async lazy load relationship MissingGreenlet").task
    assert searcher.search(query).task is not first


@pytest.mark.parametrize(("gap_seconds", "is_linked"), [(0, True), (900, False)])
def test_tentative_link_requires_a_short_gap(searcher, gap_seconds, is_linked):
    first = searcher.search("effects of red bull").task
    searcher.advance_clock(gap_seconds)
    task = searcher.search("anemia").task
    assert (task.thread == first.thread, task.tentative) == (is_linked, is_linked)


@pytest.mark.parametrize(
    ("query", "is_corrected"), [("anemia", False), ("red bull caffeine", True)]
)
def test_weakly_similar_query_does_not_inherit_correction(searcher, query, is_corrected):
    first = searcher.search("effects of red bull")
    searcher.send_events(Corrected(at=searcher.now, page=first.id, intent="exploratory"))
    task = searcher.search(query).task
    assert (task.verdict.corrected, task.thread) == (is_corrected, first.task.thread)


@pytest.mark.parametrize(
    ("query", "was_reading", "is_linked"),
    [
        ("radiant barrier", True, True),
        ("radiant barrier", False, False),
        ("git stash", True, False),
    ],
)
def test_reading_time_is_not_part_of_the_gap(searcher, query, was_reading, is_linked):
    first = searcher.search("passive solar cooling")
    if was_reading:
        searcher.open_result(first, 1, dwell=600)
    else:
        searcher.advance_clock(600)
    assert (searcher.search(query).task.thread == first.task.thread) == is_linked


@pytest.mark.parametrize(("query", "is_linked"), [("Trombe wall", True), ("git stash", False)])
def test_a_related_search_of_the_previous_page_continues_its_task(searcher, query, is_linked):
    first = searcher.search("passive solar cooling")
    suggestions = [Suggestion(query="trombe wall")]
    searcher.send_events(SuggestionsRead(at=searcher.now, page=first.id, suggestions=suggestions))
    assert (searcher.search(query).task is first.task) == is_linked


def test_resuming_a_tentative_task_keeps_a_thread_that_the_query_also_matches(searcher):
    first = searcher.search("passive solar cooling").task
    assert searcher.search("radiant barrier").task.tentative
    searcher.search("gmail")
    searcher.advance_clock(DAY)
    assert searcher.search("radiant barrier heat").task.thread == first.thread


def test_a_tentative_link_is_read_back_from_the_log(searcher):
    searcher.search("effects of red bull")
    page = searcher.search("anemia")
    searcher.advance_clock(DAY)
    searcher.engine = Engine(searcher.db, Settings(), None)
    assert searcher.search("anemia").task.tentative
    assert searcher.engine.task_cache.get_page(page.id).task.tentative
    assert all(decode_event(body) for (body,) in searcher.db.execute("select body from events"))


def test_backdated_search_does_not_join_a_later_thread(searcher):
    later = searcher.search("tide tables").task
    searcher.advance_clock(-3 * DAY)
    assert searcher.search("tide tables").task.thread != later.thread


def test_page_limit_starts_a_new_task_in_the_same_thread(searcher):
    tasks = [searcher.search("tide tables", []).task for _ in range(MAX_TASK_PAGES + 1)]
    assert tasks[-2] is tasks[0]
    assert (tasks[-1] is tasks[0], tasks[-1].thread) == (False, tasks[0].thread)


def test_video_continues_search_task_and_home_page_starts_another(searcher):
    search = searcher.search("knife sharpening", site="youtube")
    searcher.search("train times")
    watch = open_youtube_page(searcher, "watch", search)
    home = open_youtube_page(searcher, "home", watch)
    assert watch.task is search.task
    assert home.task.pages == [home]
    assert open_youtube_page(searcher, "subscriptions", home).task is home.task


def test_a_video_opened_from_a_web_result_joins_that_search(searcher):
    url = "https://www.youtube.com/watch?v=abc"
    page = searcher.search("knife sharpening", [Result(rank=1, url=url)])
    searcher.open_result(page, 1, dwell=0)
    assert open_youtube_page(searcher, "watch", url=url).task is page.task
    assert open_youtube_page(searcher, "watch", url=url + "d").task is not page.task


def test_search_joins_home_page_task_only_after_a_short_gap(searcher):
    assert open_youtube_page(searcher, "home").task is searcher.search("knots", site="youtube").task
    idle_home = open_youtube_page(searcher, "home")
    searcher.advance_clock(120)
    assert searcher.search("pancakes", site="youtube").task is not idle_home.task


@pytest.mark.parametrize("query", ["lemonde.fr", "www.lemonde.co.jp", "lemonde com"])
def test_url_query_is_represented_without_its_public_suffix(query):
    representation = represent_query(query)
    assert representation.is_url
    assert representation.ngrams == represent_query("lemonde").ngrams


@pytest.mark.parametrize("query", ["node.js", "setup.py", "python 3.11"])
def test_dotted_name_is_not_a_url(query):
    assert not represent_query(query).is_url


@given(st.text(max_size=40), st.text(max_size=40))
def test_query_similarity_is_bounded_for_any_text(a, b):
    assert -6.5 < compute_query_similarity(a, b) < 10.3


@needs_reference
@pytest.mark.parametrize("name", ["trec-session-2014", "thuir-2016-zh"])
def test_thread_boundaries_in_interleaved_real_sessions(name):
    one_offs = [queries[0] for _, queries in read_reference_sessions("queries-orcas-i")]
    scores = measure_segmentation(read_reference_sessions(name), one_offs, user_count=10)
    assert scores.timeout_f1 < 0.8
    assert scores.f1 >= 0.92
    assert scores.merged_share <= 0.01
