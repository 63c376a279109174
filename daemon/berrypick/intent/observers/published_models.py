"""The two papers' classifiers as observers: the Berry Picking features, and the video tree."""

from berrypick.intent.berry_picking import Features, average_features
from berrypick.intent.evidence import ABSTAIN, create_intent_opinion
from berrypick.intent.observers.struggling import is_error_query
from berrypick.intent.parameters import BERRY_PICKING, FUSION, VIDEO_TREE
from berrypick.intent.video_tree import ViewingFeatures, classify_viewing
from berrypick.opinion import Opinion, apply_recommendation, create_binomial_opinion, create_opinion
from berrypick.protocol.fields import INTENTS
from berrypick.store.intent import get_past_features
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.tasks.site_task_cache import get_site_scope
from berrypick.text.terms import get_query_key

_TREE_TRUST = create_binomial_opinion(VIDEO_TREE.correct_count, VIDEO_TREE.error_count)


def observe_berry_picking(current: Features, context: EngineContext, page: Page) -> Opinion:
    """Return an opinion from the mean of `current` and the query's latest tasks' features."""
    search = page.latest_search
    if not search.query or search.on_video_site:
        return ABSTAIN
    key = get_query_key(search.query)
    tasks = {}
    # Stored features cover whole tasks, including their pages on other sites. Those of an error
    # message describe struggling.
    if get_site_scope(page) is None and not is_error_query(search.query):
        tasks = get_past_features(
            context.db, key, search.opened.at, BERRY_PICKING.max_past_searches
        )
    # A new task has all-zero features, which would dilute those of the earlier tasks.
    tasks.pop(page.task.id, None)
    mean = average_features([*tasks.values(), current] if any(current.values()) else tasks.values())
    drift = (mean["dqt"] + mean["dqs"]) / 2 * (1 - mean["afrt_repeat"])
    process = (
        min(mean["qrpl"], BERRY_PICKING.max_path_length)
        + min(
            mean["avti"] / BERRY_PICKING.path_time_unit_seconds, BERRY_PICKING.max_path_time_units
        )
        + max(0, mean["anrpt"] - 1)
    )
    diversity = max(0, mean["aart"] - 1) * BERRY_PICKING.reformulation_type_weight
    diversity += mean["udv"] * min(mean["udp"], BERRY_PICKING.max_url_depth)
    evidence = BERRY_PICKING.process_weight * drift * process + diversity
    # Low values are not evidence for lookup, because every task starts with them.
    return (
        create_intent_opinion(exploratory=evidence)
        if evidence >= BERRY_PICKING.min_evidence
        else ABSTAIN
    )


def observe_video_tree(_: EngineContext, page: Page) -> Opinion:
    """Classify the navigation to the first video. Abstain before it and after `max_plays` plays."""
    pages = [p for p in page.task.pages if p.on_video_site]
    play_times = [p.first_play_at for p in pages if p.first_play_at is not None]
    if not play_times or sum(len(p.plays) for p in pages) > VIDEO_TREE.max_plays:
        return ABSTAIN
    list_pages = [p for p in pages if p.opened.surface not in ("watch", "shorts")]
    list_pages = [p for p in list_pages if p.opened.at <= min(play_times)]
    if not list_pages:
        return ABSTAIN
    viewing = ViewingFeatures(
        next((len(p.query.split()) for p in list_pages if p.query), 0),
        min(play_times) - list_pages[0].opened.at,
        sum(p.viewed.cards_passed for p in list_pages if p.viewed),
    )
    cases = classify_viewing(viewing).cases
    return apply_recommendation(
        _TREE_TRUST, create_opinion([cases[i] for i in INTENTS], FUSION.base_rates)
    )
