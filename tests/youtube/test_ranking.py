"""What moves on a search or watch page, why, and what the note changes."""

import json

import pytest

from berrypick.protocol.actions import Corrected, Note, Noted
from berrypick.protocol.fields import INTENTS
from tests.support import REFERENCE_DIRECTORY, needs_reference
from tests.youtube.catalogue import BAIT, CHESS, TYRES, Clip
from tests.youtube.viewer import create_card

QUERY = "postgres indexing explained"
POSTGRES = [
    Clip("Database indexes in 10 minutes", "Query Plan"),
    Clip("PostgreSQL indexing in Hindi", "Code Mitra"),
    Clip("Why is my SQL query slow?", "Backend Hour"),
    Clip("Postgres performance tips", "Elephant Talks"),
    Clip("डेटाबेस इंडेक्स कैसे काम करता है", "Gyan Lab"),
    Clip("B-trees and B+ trees", "Lecture Hall", duration=2400),
    Clip("GIN, GiST and BRIN compared", "Row Store"),
    Clip("Reading EXPLAIN ANALYZE output", "Tuple Time"),
    Clip("Inside a Postgres B-tree page: internals", "Heap Notes", duration=3300),
    Clip("Postgres indexing explained", "Minute Dev", duration=45),
    Clip("Covering and partial indexes", "Schema School"),
]
LECTURE = Clip("Postgres lecture 4: indexes", "Campus Stream", "Education")


def search_postgres(viewer):
    return viewer.search(
        QUERY, [*POSTGRES[:9], create_card(10, POSTGRES[9], short=True), POSTGRES[10]]
    )


@pytest.mark.parametrize("intent", INTENTS)
def test_a_search_neither_raises_a_short_nor_drops_a_synonym(viewer, intent):
    search_postgres(viewer).send_event(Corrected, intent=intent)
    assert viewer.page.advice.order == list(range(1, 12))


def test_a_lookup_reason_names_the_matching_terms(viewer):
    viewer.search("fix a flat bike tyre", [TYRES[2], BAIT[9], TYRES[1]]).send_event(
        Corrected, intent="lookup"
    )
    assert viewer.reasons == {
        TYRES[1].title: "This is the first title with all of “fix”, “flat”, “bike” and “tyre”."
    }


@needs_reference
@pytest.mark.parametrize("intent", INTENTS)
@pytest.mark.parametrize("name", ["search-duckdb-2025-02", "search-javascript-tutorial-2026-01"])
def test_a_captured_search_moves_little_and_names_its_evidence(viewer, name, intent):
    case = json.loads((REFERENCE_DIRECTORY / f"pages/youtube/{name}.json").read_bytes())
    results = [result for result in case["results"] if not result["in_shelf"]]
    cards = [
        create_card(rank, Clip(result["title"], result["channel"]), short=result["short"])
        for rank, result in enumerate(results, 1)
    ]
    viewer.search(case["query"], cards).send_event(Corrected, intent=intent)
    moves = viewer.page.advice.moves
    assert len(moves) <= (len(cards) // 4 if intent == "exploratory" else 0)
    assert all(cards[move.rank - 1].video.channel in move.reason for move in moves)


@pytest.mark.parametrize("intent", [*INTENTS, None])
def test_the_note_ranks_videos_under_every_intent(viewer, intent):
    search_postgres(viewer).send_event(Corrected, intent=intent)
    viewer.send_event(Noted, note=Note(what="in depth B-tree internals, no shorts, no hindi"))
    order = viewer.page.advice.order
    assert set(order[:2]) == {6, 9}
    assert order[-3:] == [2, 5, 10]
    assert (
        viewer.reasons[POSTGRES[8].title] == "Its title has “tree” and “internals”, from your note."
    )
    assert viewer.reasons[POSTGRES[4].title] == "Your note rules out “hindi”."


@pytest.mark.parametrize(
    ("text", "expected_order"),
    [
        ("no shorts", [2, 3, 4, 1]),
        ("no shorts or live streams", [3, 4, 1, 2]),
        ("in depth", [2, 3, 4, 1]),
        ("brief", [1, 2, 4, 3]),
        ("-snack", [1, 2, 4, 3]),
        ("no idea where to start", [1, 2, 3, 4]),
    ],
)
def test_note_constraints(viewer, text, expected_order):
    flags = [{"short": True}, {"live": True}, {"duration": 3600}, {}]
    cards = [create_card(n + 1, BAIT[n], **fields) for n, fields in enumerate(flags)]
    viewer.open_page("home", cards).send_event(Noted, note=Note(what=text))
    assert viewer.page.advice.order == expected_order


def test_the_note_rules_out_additions(viewer):
    viewer.open_page("subscriptions", CHESS[8:]).open_page("home", BAIT)
    viewer.send_event(Noted, note=Note(what="no puzzles"))
    assert viewer.offered == [CHESS[8].title]


@pytest.mark.parametrize("intent", INTENTS)
def test_a_watch_page_puts_no_chess_above_a_postgres_lecture(viewer, intent):
    viewer.import_watches([LECTURE._replace(title=f"Postgres lecture {n}") for n in range(3)])
    viewer.open_page("subscriptions", CHESS[8:])
    viewer.open_page("home", [CHESS[7]._replace(channel="Other Board"), LECTURE])
    sequel = LECTURE._replace(title="Postgres lecture 5: joins")
    viewer.watch_clip(LECTURE, [sequel, POSTGRES[3], CHESS[6], BAIT[1]])
    viewer.send_event(Corrected, intent=intent)
    assert set(viewer.titles[:2]) == {sequel.title, POSTGRES[3].title}
    assert not set(viewer.offered) & {clip.title for clip in CHESS}


def test_a_talk_is_found_again_by_its_acronym(viewer):
    talk = Clip("CRDTs: The Hard Parts", "Systems Seminar")
    viewer.import_watches([talk, Clip("That talk about sleep", "Big Stage")], first=400)
    viewer.import_watches([Clip(f"Garden diary {n}", "Allotment") for n in range(60)], first=200)
    assert viewer.search("that crdt talk", BAIT[:5]).offered == [talk.title]


def test_a_replayed_video_rises_and_one_played_once_sinks(viewer):
    song = Clip("Rain on a tin roof", "Sleep Sounds")
    viewer.import_watches([song] * 3, first=8)
    viewer.open_page("home", [CHESS[1], *BAIT[:3], song]).send_event(Corrected, intent="repeat")
    assert viewer.titles[:2] == [song.title, BAIT[0].title]
    assert viewer.reasons[song.title] == "You played this on 3 different days lately."
    viewer.open_page("home", [song, *BAIT[:3]]).send_event(Corrected, intent="exploratory")
    assert viewer.titles[0] == song.title
