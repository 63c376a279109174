"""The index that a preview reads never omits an event that matches."""

from contextlib import closing

import pytest

from berrypick.protocol.actions import Renamed
from berrypick.store import erasure_index, log
from berrypick.store.database import open_database
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher
from tests.privacy.test_shared_rules import generate_phrase_pairs


@pytest.fixture
def db(monkeypatch):
    monkeypatch.setattr(erasure_index, "BLOCK_EVENT_COUNT", 2)
    with closing(open_database(None)) as db:
        yield db


def append_texts(db, texts):
    log.append_events(db, [Renamed(at=1, page="p", name=text) for text in texts])


def find_ids(db, matcher, after_id=0):
    rows = erasure_index.read_candidate_events(db, after_id, matcher.get_needle_patterns())
    return [event_id for event_id, _ in rows]


def test_every_matching_text_is_a_candidate(db):
    pairs = list(generate_phrase_pairs(600))
    append_texts(db, [text for _, text in pairs])
    match_count = 0
    for event_id, (phrase, text) in enumerate(pairs, 1):
        matcher = PhraseMatcher([phrase], inside_words=True)
        if matcher.matches(text):
            match_count += 1
            assert event_id in find_ids(db, matcher), (phrase, text)
    assert match_count > 150


def test_only_candidates_and_the_unindexed_tail_are_read(db):
    append_texts(db, ["Va-cation", "dog", "see www.Bücher.example", "访问東京タワー", "moss"])
    assert find_ids(db, PhraseMatcher(["cat"])) == [1, 5]
    assert find_ids(db, PhraseMatcher(["cat"]), after_id=1) == [5]
    assert find_ids(db, HostMatcher(["bücher.example"])) == [3, 5]
    assert find_ids(db, PhraseMatcher(["東京"])) == [4, 5]


@pytest.mark.parametrize("phrase", ["???", "c++", "a"])
def test_a_phrase_with_no_long_word_reads_every_event(db, phrase):
    append_texts(db, ["dog", "moss", "tide"])
    assert find_ids(db, PhraseMatcher([phrase])) == [1, 2, 3]
