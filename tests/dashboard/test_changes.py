import html
import re
import time

import pytest

from berrypick import daemon_process
from berrypick.durations import DAY
from berrypick.protocol.fields import MAX_TIMESTAMP
from berrypick.protocol.video import Video, Watched
from berrypick.store.rebuild import rebuild_database
from tests.support import NEW_YEAR, query_database


@pytest.fixture
def page_ids(home, search):
    """The ids of three pages that form one task."""
    queries = ["heat pump", "heat pump noise", "heat pump cost"]
    pages = [search(query, NEW_YEAR + 100 * index) for index, query in enumerate(queries)]
    assert get_task_ids(home) == [pages[0]] * 3
    return pages


def get_task_ids(home):
    return [
        row["task_id"]
        for row in query_database(home, "select task_id from pages order by opened_at")
    ]


def test_correction_is_applied_and_withdrawn(home, session, page_ids):
    response = session.post("correct", task=page_ids[0], intent="repeat")
    assert response.get_attributes("button", "value", **{"aria-pressed": "true"}) == ["repeat"]
    assert query_database(home, "select intent from tasks") == [{"intent": "repeat"}]
    session.post("correct", task=page_ids[0], intent="")
    (task,) = query_database(home, "select intent, correction from tasks")
    assert task["correction"] is None
    assert task["intent"] != "repeat"


def test_rename_and_restore_the_default_name(home, session, page_ids):
    session.post("rename", task=page_ids[0], name=" Warmth ")
    assert "Warmth" in session.post("search", text="warmth").text
    assert query_database(home, "select name from tasks") == [{"name": "Warmth"}]
    session.post("rename", task=page_ids[0], name="")
    assert query_database(home, "select name from tasks") == [{"name": "heat pump"}]


def test_split_creates_two_tasks_with_new_verdicts(home, session, page_ids):
    response = session.post("split", page=page_ids[2])
    assert page_ids[2] in response.url
    assert get_task_ids(home) == [page_ids[0], page_ids[0], page_ids[2]]
    tasks = query_database(home, "select id, thread_id, intent from tasks order by started_at")
    assert [task["thread_id"] for task in tasks] == [page_ids[0], page_ids[2]]
    latest = query_database(home, "select task_id, intent from verdicts order by id desc limit 2")
    assert latest[::-1] == [{"task_id": task["id"], "intent": task["intent"]} for task in tasks]
    reformulations = query_database(home, "select aart from berry_picking_tasks order by task_id")
    assert reformulations == [{"aart": 1}, {"aart": 0}]


def test_merge_keeps_the_first_page_id_and_split_reverses_it(home, session, page_ids, search):
    earlier = search("violin strings", NEW_YEAR - 2 * DAY)
    before = query_database(home, "select id, thread_id, started_at, ended_at, name from tasks")
    assert earlier in session.get("task", id=page_ids[0]).get_attributes("option", "value")
    session.post("merge", task=page_ids[0], other=earlier)
    assert get_task_ids(home) == [earlier] * 4
    assert "violin strings" in session.get("task", id=page_ids[0]).text
    session.post("split", page=page_ids[0])
    assert (
        query_database(home, "select id, thread_id, started_at, ended_at, name from tasks")
        == before
    )


def test_regrouping_reaches_the_engine_and_survives_a_rebuild(home, session, page_ids, search):
    session.post("split", page=page_ids[2])
    search("heat pump cost", NEW_YEAR + 300)
    assert get_task_ids(home)[-1] == page_ids[2]
    before = query_database(home, "select * from tasks"), session.get("search", text="pump").html
    rebuild_database(home)
    assert (
        query_database(home, "select * from tasks"),
        session.get("search", text="pump").html,
    ) == before


def test_invalid_edits_return_an_error_and_change_nothing(home, session, page_ids):
    before = query_database(home, "select count(*) from events"), home.load_settings()
    for path, form, reason in [
        ("split", {"page": page_ids[0]}, "begins at this page"),
        ("split", {"page": "gone"}, "not here"),
        ("merge", {"task": page_ids[0], "other": page_ids[1]}, "one task already"),
        ("merge", {"task": page_ids[0]}, "not here"),
        ("correct", {"task": page_ids[0], "intent": "unsure"}, "intent"),
        ("rename", {"task": page_ids[0], "name": "x" * 501}, "500"),
        ("exclude", {"hosts": "good.example b@d!", "words": "x"}, "not a site's name"),
        ("retain", {"days": "0"}, "confirming its preview"),
        ("erase", {"scope": "{}"}, "one thing"),
    ]:
        response = session.post(path, **form)
        assert (response.status in (400, 404), reason in response.text) == (True, True), path
    assert (query_database(home, "select count(*) from events"), home.load_settings()) == before


def test_deleting_a_task_is_previewed_and_keeps_other_tasks(home, session, page_ids, search):
    other = search("violin strings", NEW_YEAR + DAY)
    preview = session.get("forget", task=page_ids[0])
    assert "3 pages" in preview.text
    assert len(get_task_ids(home)) == 4
    session.post("erase", scope=preview.get_attributes("button", "value", name="scope")[0])
    assert get_task_ids(home) == [other]


def test_forgetting_a_word_leaves_it_in_no_file_index_or_form(home, session, page_ids, search):
    search("zanzibar ferries", NEW_YEAR + DAY)
    preview = session.post("forget", text="zanzibar")
    assert "zanzibar ferries" in preview.text
    assert "zanzibar" not in preview.url
    session.post("erase", scope=preview.get_attributes("button", "value", name="scope")[0])
    assert "zanzibar" not in session.get(preview.url).html
    assert "Nothing was found" in session.get("search", text="ferries").text
    assert "heat pump" in session.get("search", text="noise").text
    assert not [p for p in home.root.rglob("*") if p.is_file() and b"anzibar" in p.read_bytes()]


def test_retention_is_previewed_before_it_is_set(home, session, search):
    search("long ago", time.time() - 40 * DAY)
    search("violin strings", time.time() - DAY)
    preview = session.post("forget", retention_days=30)
    assert "long ago" in preview.text
    assert "violin" not in preview.text
    assert home.load_settings().retention_days is None
    session.post("retain", days=30)
    assert home.load_settings().retention_days is None
    home.update_settings(retention_days=30)
    session.post("retain")
    assert home.load_settings().retention_days is None


def test_pause_and_resume(home, session):
    session.post("pause", minutes=15)
    assert home.load_settings().paused_until == pytest.approx(time.time() + 900, abs=60)
    assert "until you resume" in session.post("pause").text
    assert home.load_settings().paused_until == MAX_TIMESTAMP
    assert "Berrypick is paused" in session.get("tasks").text
    session.post("pause", minutes=0)
    session.post("pause-sites", bing="on", youtube="on")
    assert (home.load_settings().paused_until, home.load_settings().paused_sites) == (
        0,
        ("bing", "youtube"),
    )


def test_exclusions_are_normalized(home, session):
    session.post(
        "exclude",
        hosts="https://www.Bank.example/login\r\n\r\n *.clinic.example, bücher.example",
        words="Blood  Test\r\n\r\nloan, debt",
    )
    hosts = ("bank.example", "clinic.example", "xn--bcher-kva.example")
    assert home.load_settings().excluded_hosts == hosts
    assert home.load_settings().excluded_words == ("blood test", "debt", "loan")


def test_rejected_exclusion_form_keeps_its_input(home, session):
    response = session.post("exclude", back="settings", hosts="bank.example\nb@d!", words="loan")
    assert response.status == 400
    assert "'b@d!' is not a site's name" in response.text
    assert "bank.example\nb@d!</textarea>" in response.html
    assert home.load_settings().excluded_words == ()


def test_phrase_is_rejected_as_a_site(home, session):
    response = session.post("exclude", back="settings", hosts="my bank")
    assert response.status == 400
    assert "'my bank' is not a site's name" in response.text
    session.post("exclude", hosts="YouTube\r\na.example b.example")
    assert home.load_settings().excluded_hosts == ("a.example", "b.example", "youtube")


def get_initial_fields(page):
    fields = re.findall(r'<input type="hidden" name="(_?initial\w*)" value="([^"]*)"', page.html)
    return {name: "\r\n".join(html.unescape(value).splitlines()) for name, value in fields}


def test_a_stale_form_applies_only_its_own_edits(home, session):
    session.post("exclude", hosts="kept.example\nremoved.example", words="debt\nloan")
    session.post("pause-sites", bing="on")
    initial = get_initial_fields(session.get("settings"))
    home.update_settings(
        excluded_hosts=["kept.example", "removed.example", "other.example"],
        excluded_words=["loan", "mole"],
        paused_sites=["bing", "youtube"],
    )
    daemon_process.reload_daemon(home)
    error_response = session.post("exclude", back="settings", hosts="my bank", **initial)
    assert get_initial_fields(error_response)["initial_hosts"] == initial["initial_hosts"]
    session.post("exclude", hosts="kept.example\nnew.example", words="debt\nloan", **initial)
    session.post("pause-sites", kagi="on", _initial=initial["_initial"])
    settings = home.load_settings()
    assert settings.excluded_hosts == ("kept.example", "new.example", "other.example")
    assert settings.excluded_words == ("loan", "mole")
    assert settings.paused_sites == ("kagi", "youtube")


def test_a_switch_changes_only_itself(home, session):
    session.post("switch", self_test="true")
    assert (home.load_settings().self_test, home.load_settings().fetch_videos) == (True, None)
    session.post("switch", fetch_videos="false")
    assert (home.load_settings().self_test, home.load_settings().fetch_videos) == (True, False)


def test_site_preference_is_set_and_cleared(session):
    response = session.post("prefer", host="https://www.Recipes.example/a", level="hide")
    assert "recipes.exampleFolded away" in response.text
    assert "recipes" not in session.post("prefer", host="recipes.example", level="normal").text


def test_interests_are_learned_removed_restored_and_added(home, session, record):
    for index in range(4):
        video = Video(id=f"v{index}", channel="Night Jazz", category="Music")
        record(Watched(at=time.time() - (4 - index) * DAY, play=f"p{index}", video=video))
    response = session.get("youtube")
    assert "MusicLearned from 4 videos" in response.text
    assert "Days Night Jazz" in response.text
    assert "Music (removed)" in session.post("interests", remove="Music").text
    assert "(removed)" not in session.post("interests", add="music").text
    assert "bonsaiAdded by you" in session.post("interests", add="bonsai").text
    assert "bonsai" not in session.post("interests", remove="bonsai").text
    assert (home.load_settings().added_interests, home.load_settings().removed_interests) == (
        ("Music",),
        (),
    )
