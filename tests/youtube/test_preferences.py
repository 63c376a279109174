"""Channel levels and video filters, from the event to the advice, the hint and the views."""

import random

import msgspec
import pytest

from berrypick.engine import Engine
from berrypick.personalization.video_preferences import VideoPreferences
from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.capture import PageOpened
from berrypick.protocol.settings import Settings
from berrypick.protocol.video_preferences import ChannelPreferred, VideoFilter, VideoFilterSet
from berrypick.store.channels import ChannelIdentity
from tests.youtube.catalogue import BAIT, CHESS, Clip
from tests.youtube.viewer import create_card


def set_level(viewer, channel, level, **identifiers):
    page = viewer.page and viewer.page.id
    viewer.searcher.send_events(
        ChannelPreferred(
            at=viewer.searcher.now, page=page, channel=channel, level=level, **identifiers
        )
    )


def set_filter(viewer, enabled=True, **fields):
    page = viewer.page and viewer.page.id
    viewer.searcher.send_events(
        VideoFilterSet(
            at=viewer.searcher.now, page=page, filter=VideoFilter(**fields), enabled=enabled
        )
    )


def restart_engine(viewer):
    """Discard the pending events, so that only the stored preferences apply."""
    viewer.searcher.engine = Engine(viewer.searcher.engine.context.db, Settings(), None)


def needs_advice(viewer, surface="home", query=None):
    opened = PageOpened(
        at=viewer.searcher.now + 1, page="next", site="youtube", surface=surface, query=query
    )
    return viewer.searcher.engine.create_hint(opened).needs_advice


@pytest.mark.parametrize(
    ("level", "index", "reason"),
    [
        ("pin", 0, "You pinned Small Rooms."),
        ("raise", 0, "You asked to raise Small Rooms."),
        ("lower", 11, "You asked to lower Small Rooms."),
    ],
)
def test_a_level_moves_only_its_channel(viewer, level, index, reason):
    viewer.open_page("home", BAIT)
    set_level(viewer, BAIT[5].channel, level)
    assert viewer.titles.index(BAIT[5].title) == index
    assert viewer.reasons == {BAIT[5].title: reason}
    set_level(viewer, BAIT[5].channel, "normal")
    assert viewer.titles == [clip.title for clip in BAIT]


@pytest.mark.parametrize("is_restarted", [False, True])
def test_a_hidden_channel_is_matched_by_handle_id_or_name(viewer, is_restarted):
    clip = BAIT[0]
    set_level(viewer, clip.channel, "hide", channel_handle=clip.handle)
    viewer.import_watches([clip])
    if is_restarted:
        restart_engine(viewer)
    cards = [
        create_card(1, clip),
        create_card(2, clip, channel="Renamed", channel_handle=clip.handle),
        create_card(3, clip, channel_id=clip.channel_id, shelf="member"),
        create_card(4, clip, channel_handle="@namesake"),
        create_card(5, BAIT[1]),
    ]
    advice = viewer.open_page("home", cards).page.advice
    assert (advice.hidden, advice.hidden_reasons[1]) == ([1, 2, 3], "You hid Daily Gasp.")
    assert viewer.open_page("channel", cards).page.advice.hidden == []


def test_pending_and_stored_levels_agree(viewer):
    generator = random.Random(1)
    channels = [
        ChannelIdentity(name, None, handle) for name in "AB" for handle in (None, f"@{name}")
    ]
    for _ in range(40):
        channel, level = generator.choice(channels), generator.choice(["pin", "normal", "hide"])
        set_level(viewer, channel.name, level, channel_handle=channel.handle)
        context = viewer.searcher.engine.context
        stored = VideoPreferences(Engine(context.db, Settings(), None).context)
        assert stored.get_channel_level(channel) == level
        pending = VideoPreferences(context)
        assert all(stored.get_channel_level(c) == pending.get_channel_level(c) for c in channels)


@pytest.mark.parametrize(
    ("fields", "expected_ranks"),
    [
        ({"kind": "words", "words": "CAT"}, [1]),
        ({"kind": "words", "words": "50% ["}, []),
        ({"kind": "shorts"}, [2, 3]),
        ({"kind": "live"}, [4]),
        ({"kind": "shorter", "minutes": 2}, [3]),
        ({"kind": "shorter", "minutes": 10}, [2, 3]),
        ({"kind": "longer", "minutes": 10}, [5]),
    ],
)
def test_a_filter_hides_exactly_its_videos(viewer, fields, expected_ranks):
    cards = [
        create_card(1, Clip("Two cats", "A")),
        create_card(2, BAIT[0], short=True, duration=None, channel=None, shelf="lead"),
        create_card(3, Clip("Cathedrals #Shorts", "B", duration=50)),
        create_card(4, BAIT[1], live=True, duration=None),
        create_card(5, BAIT[2], duration=601),
        create_card(6, BAIT[4], duration=None),
    ]
    set_filter(viewer, **fields)
    restart_engine(viewer)
    assert viewer.open_page("home", cards).page.advice.hidden == expected_ranks
    set_filter(viewer, enabled=False, **fields)
    assert viewer.page.advice.hidden == []
    assert viewer.searcher.engine.context.db.execute("select * from video_filters").fetchall() == []


def test_a_filter_by_intent_applies_only_under_that_intent(viewer):
    set_filter(viewer, kind="shorts", intent="lookup")
    viewer.open_page("home", [create_card(1, BAIT[0], short=True), create_card(2, BAIT[1])])
    assert viewer.page.advice.hidden == []
    viewer.send_event(Corrected, intent="lookup")
    assert viewer.page.advice.hidden_reasons == {1: "You hide Shorts while looking something up."}


@pytest.mark.parametrize(
    "change",
    [
        lambda viewer: set_level(viewer, "Rook Lift", "hide"),
        lambda viewer: set_level(viewer, "Rook Lift", "lower"),
        lambda viewer: set_filter(viewer, kind="words", words="pawn"),
        lambda viewer: set_filter(viewer, kind="longer", minutes=5, intent="repeat"),
    ],
)
def test_additions_obey_preferences(viewer, change):
    viewer.open_page("subscriptions", [CHESS[7]]).open_page("home", BAIT)
    viewer.send_event(Corrected, intent="repeat")
    assert viewer.offered == [CHESS[7].title]
    change(viewer)
    assert viewer.offered == []


def test_the_hint_waits_only_if_a_preference_or_note_can_change_the_list(viewer):
    assert not needs_advice(viewer)
    set_filter(viewer, kind="shorts", intent="exploratory")
    assert not needs_advice(viewer)
    set_filter(viewer, kind="live")
    assert needs_advice(viewer)
    assert not needs_advice(viewer, "channel")
    set_filter(viewer, enabled=False, kind="live")
    set_level(viewer, "Paws Reel", "hide")
    assert needs_advice(viewer)
    set_level(viewer, "Paws Reel", "normal")
    viewer.open_page("home", BAIT)
    assert not needs_advice(viewer)
    viewer.send_event(Noted, note=Note(what="no cats"))
    assert needs_advice(viewer)


@pytest.mark.parametrize(
    "fields", [{"kind": "words"}, {"kind": "words", "words": " "}, {"kind": "longer"}]
)
def test_an_incomplete_filter_is_rejected(fields):
    with pytest.raises(msgspec.ValidationError, match="is required"):
        msgspec.convert(fields, VideoFilter)
