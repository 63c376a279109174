import pytest

from berrypick.durations import DAY
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.protocol.video import Played
from berrypick.store.projections.videos import MAX_STORED_CARDS
from tests.youtube.catalogue import BAIT, CHESS, VOLCANOES, Clip


def test_a_habit_is_days_of_return_not_a_binge_and_it_fades(viewer, searcher):
    viewer.import_watches(VOLCANOES[:3] * 4, step=0.01)
    assert list(ViewingProfile(searcher.db, searcher.now).habits) == [CHESS[0].channel_id]
    assert ViewingProfile(searcher.db, searcher.now - 6 * DAY).habits == {}
    assert ViewingProfile(searcher.db, searcher.now + 120 * DAY).habits == {}


@pytest.mark.parametrize(
    ("media", "seconds", "hidden", "watched"),
    [
        (8, 8, 0, False),
        (40, 20, 0, True),
        (200, 2, 198, False),
        (900, 2, 898, True),
        (900, 0, 900, False),
    ],
)
def test_what_counts_as_watched(media, seconds, hidden, watched):
    totals = {"media_seconds": media, "seconds": seconds, "background_seconds": hidden}
    assert Played(at=0, page="p", play="p", video=CHESS[0].video, **totals).watched is watched


def test_the_views_join_live_and_imported_watches(viewer, searcher):
    viewer.open_page("home", CHESS).watch_clip(CHESS[4], [], seconds=90)
    viewer.send_event(
        Played, play=viewer.page.id, video=CHESS[4].card, media_seconds=30, seconds=30
    )
    assert searcher.db.execute("select name, watches, days, seconds from channels").fetchall() == [
        ("Rook Lift", 5, 5, 90)
    ]
    assert searcher.db.execute(
        "select url, title, category from plays where page_id is not null"
    ).fetchall() == [(CHESS[4].url, CHESS[4].title, "Gaming")]


def test_cards_seen_are_kept_within_a_bound(viewer, searcher):
    for page in range(4):
        viewer.open_page("home", [Clip(f"Part {page}.{n}", BAIT[0].channel) for n in range(500)])
    assert searcher.db.execute("select count(*) from derived_cards").fetchone() == (
        MAX_STORED_CARDS,
    )
