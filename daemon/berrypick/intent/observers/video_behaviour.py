"""Evidence from actions on YouTube. Earlier actions decay, so a change of intent shows quickly."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from berrypick.intent.evidence import ABSTAIN, create_intent_opinion
from berrypick.intent.video_parameters import VIDEO_BEHAVIOUR as PARAMETERS
from berrypick.opinion import Opinion
from berrypick.personalization import viewing_session
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.protocol.video import Played
from berrypick.retrieval.watched_videos import find_watched_videos
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page, Visit
from berrypick.text.lexical_similarity import strip_non_alphanumeric
from berrypick.text.terms import tokenize_text


class ActionEvidence(NamedTuple):
    """The evidence of one action for each intent."""

    lookup: float = 0
    exploratory: float = 0
    repeat: float = 0


def _matches_title(query: str, title: str) -> bool:
    """Return whether `query` is specific and closely matches `title`."""
    return (
        len(tokenize_text(query)) >= PARAMETERS.min_specific_query_words
        and viewing_session.score_title_relevance(query, title) >= PARAMETERS.min_title_relevance
    )


def _score_page_view(page: Page, profile: ViewingProfile) -> ActionEvidence | None:
    """Return the evidence of opening `page`, if there is any."""
    surface = page.opened.surface
    if surface == "subscriptions":
        return ActionEvidence(repeat=PARAMETERS.subscriptions_page_evidence)
    if surface == "channel":
        video = next((r.video for r in page.results.values() if r.video), None)
        return (
            ActionEvidence(repeat=PARAMETERS.known_channel_page_evidence)
            if profile.get_channel_affinity(video)
            else None
        )
    if page.query:
        if profile.is_familiar_name(page.query):
            return ActionEvidence(repeat=PARAMETERS.known_channel_query_evidence)
        titles = (
            result.title for result in islice(page.results.values(), PARAMETERS.max_compared_titles)
        )
        return (
            ActionEvidence(lookup=PARAMETERS.listed_title_match_evidence)
            if any(_matches_title(page.query, title) for title in titles)
            else None
        )
    if surface == "home" and page is page.task.pages[0]:
        strengths = [habit.strength for habit in profile.habits.values() if habit.usual_hour]
        return (
            ActionEvidence(repeat=PARAMETERS.usual_hour_weight * max(strengths))
            if strengths
            else None
        )
    return None


def _score_click(
    page: Page, visit: Visit, play: Played | None, profile: ViewingProfile, watched_count: int
) -> ActionEvidence | None:
    """Return the evidence of `visit`, given the `watched_count` of earlier videos in the task."""
    card = page.results.get(visit.opened.rank or 0)
    video = play.video if play else card and card.video
    if not video:
        return None
    query, affinity = page.latest_search.query, profile.get_channel_affinity(video)
    affinity_evidence = PARAMETERS.channel_affinity_weight * affinity
    if not query:
        new_channel_evidence = (
            PARAMETERS.first_page_new_channel_click_evidence
            if page is page.task.pages[0]
            else PARAMETERS.new_channel_click_evidence
        )
        return (
            ActionEvidence(repeat=PARAMETERS.known_channel_click_evidence + affinity_evidence)
            if affinity
            else ActionEvidence(exploratory=new_channel_evidence)
        )
    if strip_non_alphanumeric(query) == strip_non_alphanumeric(video.channel or ""):
        return (
            ActionEvidence(repeat=PARAMETERS.searched_known_channel_click_evidence)
            if affinity
            else ActionEvidence(lookup=PARAMETERS.searched_new_channel_click_evidence)
        )
    # A search result counts as on topic regardless of its title.
    if (
        not page.query
        and viewing_session.score_title_relevance(query, visit.opened.title)
        < viewing_session.OFF_TOPIC_RELEVANCE
    ):
        return (
            ActionEvidence(
                repeat=PARAMETERS.off_topic_known_channel_click_evidence + affinity_evidence
            )
            if affinity
            else ActionEvidence(exploratory=PARAMETERS.off_topic_click_evidence)
        )
    if watched_count:
        # A lookup would have ended after one watched video.
        return ActionEvidence(exploratory=PARAMETERS.evidence_per_watched_video * watched_count)
    is_seeking = play and play.skips >= PARAMETERS.min_seek_skips and not play.full_screen
    if is_seeking or _matches_title(query, visit.opened.title):
        return ActionEvidence(lookup=PARAMETERS.targeted_click_evidence)
    return ActionEvidence(lookup=PARAMETERS.first_click_evidence)


def _score_actions(pages: list[Page], profile: ViewingProfile) -> Iterator[ActionEvidence | None]:
    plays = {play.video.id: play for page in pages for play in page.plays.values()}
    watched_count = 0
    for page in pages:
        yield _score_page_view(page, profile)
        if page.opened.surface == "shorts" and page.opened.source and not page.task.queries:
            yield ActionEvidence(exploratory=PARAMETERS.shorts_evidence)
        if len(page.previews) >= PARAMETERS.min_previews:
            evidence = PARAMETERS.evidence_per_preview * len(page.previews)
            yield ActionEvidence(exploratory=min(PARAMETERS.max_preview_evidence, evidence))
        for visit in page.visits.values():
            play = plays.get(viewing_session.parse_video_id(visit.url) or "")
            yield _score_click(
                page, visit, play, profile, min(PARAMETERS.max_watched_videos, watched_count)
            )
            watched_count += bool(play and play.watched)


def observe_video_behaviour(context: EngineContext, page: Page) -> Opinion:
    if not page.on_video_site:
        return ABSTAIN
    task = page.task
    pages = [page for page in task.pages[-PARAMETERS.max_pages :] if page.on_video_site]
    total = ActionEvidence()
    for action in filter(
        None, _score_actions(pages, viewing_session.get_profile_before(context.db, task))
    ):
        total = ActionEvidence(
            *(new + PARAMETERS.recency_decay * old for new, old in zip(action, total, strict=True))
        )
    if page.query and not task.visits and find_watched_videos(context.db, task, page.query):
        total = total._replace(lookup=total.lookup + PARAMETERS.watched_video_query_evidence)
    return create_intent_opinion(**total._asdict())
