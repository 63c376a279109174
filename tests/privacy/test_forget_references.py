"""An erasure reaches the references to erased history from later pages and other files."""

from contextlib import closing

import pytest

from berrypick.durations import DAY
from berrypick.protocol.advice import Advice, Offer
from berrypick.protocol.capture import Result
from berrypick.protocol.history import HistoryCardShown, HistoryEntryDismissed
from berrypick.protocol.video import WATCH_URL, OffersSeen, Previewed, Video, Watched
from berrypick.store import log
from berrypick.store.database import open_database, open_transaction
from tests.support import NEW_YEAR, make_search_events, run_cli
from tests.support.history_fixtures import (
    find_files_containing,
    make_search_with_visit,
    query_column,
    store_events,
)

LATER = NEW_YEAR + 400 * DAY


def make_card(video_id, title, rank=1):
    video = Video(id=video_id, channel="Fern Films", duration=300)
    return Result(rank=rank, url=WATCH_URL + video_id, title=title, video=video)


def get_scope_options(home, kind):
    first_task_id = query_column(home, "select id from tasks order by started_at")[0]
    return {"task": ("--task", first_task_id), "time": ("--before", "2026-06-01")}[kind]


@pytest.mark.parametrize("kind", ["task", "time"])
def test_later_history_card_loses_the_erased_search(home, kind):
    result = Result(rank=1, url="https://quokka.example/diet", title="Quokka diet")
    later = make_search_events("tide table", LATER)
    fields = {"at": LATER + 1, "page": later[0].page}
    later += [
        HistoryCardShown(**fields, urls=[result.url], thread=True),
        HistoryEntryDismissed(**fields, url=result.url),
    ]
    store_events(home, make_search_with_visit("quokka food", NEW_YEAR, [result], 1) + later)
    run_cli("backup")
    run_cli("forget", *get_scope_options(home, kind), "--yes")
    assert find_files_containing(home, "quokka") == []
    assert query_column(home, "select query from pages") == ["tide table"]


@pytest.mark.parametrize("kind", ["task", "time"])
def test_later_offers_lose_the_videos_that_only_erased_events_had(home, kind):
    listed, shared = make_card("secretVid01", "Quokkas"), make_card("sharedVid01", "Moss", 2)
    watched, fetched = make_card("importVid01", "Wombats"), make_card("fetchedVid1", "Lichen")
    later = make_search_events("tide table", LATER, [shared], "youtube")
    watch = Watched(at=NEW_YEAR - DAY, play="p", video=watched.video, title=watched.title)
    earlier = make_search_events("marsupials", NEW_YEAR, [listed, shared], "youtube")
    store_events(home, [watch, *earlier, *later])
    fields, cards = {"at": LATER + 1, "page": later[0].page}, [listed, shared, watched, fetched]
    offers = [Offer(url=c.url, title=c.title, reason="Related.", video=c.video) for c in cards]
    with closing(open_database(home.database_path)) as db, open_transaction(db):
        advice = Advice(**fields, intent="exploratory", order=[2], offers=offers)
        log.append_events(db, [advice, OffersSeen(**fields, videos=[c.video.id for c in cards])])
    run_cli("forget", *get_scope_options(home, kind), "--yes")
    assert find_files_containing(home, "secretVid") == find_files_containing(home, "quokka") == []
    assert bool(find_files_containing(home, "importVid")) == (kind == "task")
    titles = query_column(
        home,
        """select json_extract(value, '$.title') from json_each(
            (select body from events where type = 'advice' order by id desc), '$.offers')""",
    )
    assert titles == ["Moss", *["Wombats"] * (kind == "task"), "Lichen"]


def test_preview_of_an_erased_card_is_erased(home):
    cards = [make_card("secretVid01", "Quokkas"), make_card("plainVideo1", "Moss", 2)]
    events = make_search_events("nature", NEW_YEAR, cards, "youtube")
    fields = {"at": NEW_YEAR + 5, "page": events[0].page, "seconds": 4}
    store_events(home, events + [Previewed(**fields, video=card.video.id) for card in cards])
    run_cli("forget", "--match", "quokka", "--yes")
    assert find_files_containing(home, "secretVid") == []
    assert query_column(home, "select count(*) from events where type = 'previewed'") == [1]


@pytest.mark.parametrize("options", [("--match", "clinic"), ("--site", "clinic.example")])
def test_enabled_site_stays_only_in_the_settings_as_previewed(home, options):
    endpoint = {"origin": "https://clinic.example", "path": "/find", "parameter": "q"}
    home.update_settings(search_endpoints=[endpoint])
    events = make_search_events("opening hours", NEW_YEAR, site="clinic.example")
    events[0].url = "https://clinic.example/find?q=opening+hours"
    store_events(home, events)
    output = run_cli("forget", *options, input="y\n")
    assert "clinic.example stays among your enabled sites" in output
    assert find_files_containing(home, "clinic") == ["settings.json"]


def test_files_of_a_killed_dashboard_job_are_deleted(home):
    store_events(home, make_search_events("quokka"))
    home.transfers_directory.mkdir()
    for name in ("takeout.zip", "pages.csv"):
        (home.transfers_directory / name).write_text("quokka")
    assert "cannot clean" not in run_cli("forget", "--match", "quokka", input="y\n")
    assert find_files_containing(home, "quokka") == []
