"""The web observers that apply under each intent, with their initial trust."""

from berrypick.protocol.fields import VerdictIntent
from berrypick.ranking.observer import SILENT, Policy
from berrypick.ranking.web.context import WebRankingContext
from berrypick.ranking.web.observers import diversity, history, note, site_preferences, task_context

USER_REQUEST_POLICY: Policy[WebRankingContext] = [
    {site_preferences.apply_site_preferences: 0.95},
    {note.match_note_what: 0.95},
    {note.match_note_why: 0.95},
    {note.match_note_background: 0.95},
    {note.match_note_ideal_answer: 0.95},
    {note.match_note_keywords: 0.95},
]

_KNOWN_ITEM_POLICY: Policy[WebRankingContext] = [
    {site_preferences.promote_named_site: 0.8},
    {history.promote_visited_results: SILENT},
    {history.score_host_dwell: SILENT},
    {history.demote_bounced_results: SILENT},
]

# An observer is `SILENT` unless it wins on the real logs: see docs/ranking-results.md.
WEB_POLICIES: dict[VerdictIntent, Policy[WebRankingContext]] = {
    "repeat": [{history.promote_usual_results: 0.95}, *_KNOWN_ITEM_POLICY],
    "lookup": [{history.promote_usual_results: 0.9}, *_KNOWN_ITEM_POLICY],
    "exploratory": [
        {history.promote_usual_results: 0.7},
        {history.score_host_dwell: SILENT},
        {history.demote_bounced_results: SILENT},
        {
            diversity.demote_duplicates: 0.9,
            diversity.demote_redundant_results: SILENT,
            diversity.demote_repeated_hosts: SILENT,
        },
        {diversity.promote_novel_results: SILENT},
        {task_context.promote_recurring_results: SILENT},
        {
            task_context.match_current_query: SILENT,
            task_context.match_earlier_queries: SILENT,
            task_context.match_read_results: SILENT,
        },
    ],
    "unsure": [],
}


def get_web_policy(intent: VerdictIntent, context: WebRankingContext) -> Policy[WebRankingContext]:
    policy, recurring = WEB_POLICIES[intent], task_context.promote_recurring_results
    if context.has_note and intent != "repeat":
        # A note implies that the need spans several queries, so the task's other lists count too.
        return [*(group for group in policy if recurring not in group), {recurring: 0.8}]
    return policy
