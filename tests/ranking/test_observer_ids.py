"""Learned trust and advice events are stored under observer ids, so the ids must not change."""

import pytest

from berrypick.ranking.observer import get_initial_trusts
from berrypick.ranking.video.policies import VIDEO_POLICIES
from berrypick.ranking.web.policies import USER_REQUEST_POLICY, WEB_POLICIES

RELEASED_WEB_IDS = {
    "address": "promote_named_site",
    "background": "match_note_background",
    "bounce": "demote_bounced_results",
    "duplicate": "demote_duplicates",
    "habit": "promote_usual_results",
    "ideal_answer": "match_note_ideal_answer",
    "keywords": "match_note_keywords",
    "novelty": "promote_novel_results",
    "preference": "apply_site_preferences",
    "query": "match_current_query",
    "reading": "match_read_results",
    "recurring": "promote_recurring_results",
    "revisit": "promote_visited_results",
    "site": "score_host_dwell",
    "source": "demote_repeated_hosts",
    "task": "match_earlier_queries",
    "what": "match_note_what",
    "why": "match_note_why",
}
RELEASED_VIDEO_IDS = {
    "channel_spread": "demote_repeated_channels",
    "habit": "promote_usual_videos",
    "interest": "promote_interests",
    "loyalty": "promote_familiar_channels",
    "new_voice": "promote_new_channels",
    "pull": "demote_habitual_channels",
    "remembered": "promote_remembered_videos",
    "subtopic_spread": "demote_repeated_subtopics",
    "target": "score_query_relevance",
    "watched": "demote_played_videos",
}


@pytest.mark.parametrize(
    ("policies", "expected"),
    [
        ([USER_REQUEST_POLICY, *WEB_POLICIES.values()], RELEASED_WEB_IDS),
        (VIDEO_POLICIES.values(), RELEASED_VIDEO_IDS),
    ],
    ids=["web", "video"],
)
def test_each_released_id_names_exactly_its_observer(policies, expected):
    observers = {observer for policy in policies for group in policy for observer in group}
    function_names = {observer.id: observer.compute_evidence.__name__ for observer in observers}
    assert len(function_names) == len(observers)
    assert function_names.items() >= expected.items()


def test_initial_trusts_are_keyed_by_id():
    assert get_initial_trusts(WEB_POLICIES["repeat"])["habit"] == 0.95
