"""The inputs of the video observers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from statistics import fmean

from berrypick.personalization import viewing_session
from berrypick.personalization.video_preferences import VideoPreferences
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.protocol.actions import Level
from berrypick.protocol.capture import Result
from berrypick.protocol.settings import Settings
from berrypick.protocol.video import Video
from berrypick.ranking.context import RankingContext
from berrypick.ranking.video.note_constraints import NoteConstraints, parse_note
from berrypick.ranking.video.parameters import VideoRankingParameters
from berrypick.store import videos
from berrypick.store.channels import get_video_channel


def is_shelf_member(result: Result) -> bool:
    """Return whether `result` follows the lead card of a shelf, and so cannot move alone."""
    return bool(result.video and result.video.shelf == "member")


@dataclass
class VideoRankingContext(RankingContext):
    """`fixed_ranks` are the shelf members, which are not in `results`.

    Properties with integer keys are keyed by rank.
    """

    settings: Settings
    fixed_ranks: list[int]
    parameters: VideoRankingParameters
    preferences: VideoPreferences

    @property
    def all_ranks(self) -> list[int]:
        return sorted([*self.positions, *self.fixed_ranks])

    @cached_property
    def channel_levels(self) -> dict[int, Level]:
        """The level of each card's channel. One card's level cannot move its whole shelf."""
        if self.page.opened.surface == "channel":
            return {}
        return {
            card.rank: self.preferences.get_channel_level(get_video_channel(card.video))
            for card in self.results
            if card.video and not card.video.shelf
        }

    @property
    def pinned_ranks(self) -> list[int]:
        return [rank for rank, level in self.channel_levels.items() if level == "pin"]

    def explain_pin(self, rank: int) -> str:
        return f"You pinned {self.channels[rank]}."

    @cached_property
    def viewing_profile(self) -> ViewingProfile:
        return viewing_session.get_profile_before(self.db, self.page.task)

    @cached_property
    def channels(self) -> dict[int, str]:
        return {r.rank: r.video.channel for r in self.results if r.video and r.video.channel}

    @cached_property
    def familiar_keys(self) -> dict[int, str]:
        """The channel key of each card from a habitual or subscribed channel."""
        return {
            card.rank: key
            for card in self.results
            if card.video
            and (key := self.viewing_profile.find_familiar_key(get_video_channel(card.video)))
        }

    @cached_property
    def habit_keys(self) -> dict[int, str]:
        habits = self.viewing_profile.habits
        return {rank: key for rank, key in self.familiar_keys.items() if key in habits}

    @cached_property
    def subject(self) -> str:
        return viewing_session.get_page_subject(self.page)

    @cached_property
    def related_ranks(self) -> set[int]:
        """On a watch page, the cards on the subject of its video or from the same channel."""
        if self.page.opened.surface != "watch":
            return set()
        page_channel = viewing_session.get_page_channel(self.page)
        return {
            card.rank
            for card in self.results
            if viewing_session.is_page_related(
                self.subject, page_channel, card.title, self.channels.get(card.rank)
            )
        }

    @cached_property
    def note(self) -> NoteConstraints:
        return parse_note(self.page.task.note)

    @cached_property
    def note_exclusions(self) -> dict[int, str]:
        """The phrase that rules out each card. One title cannot rule out its whole shelf."""
        exclusions = {}
        for card in self.results:
            title, video = card.title, card.video
            if video and video.shelf:
                title, video = "", Video(id=video.id, short=video.short)
            if video and (phrase := self.note.find_exclusion(title, video)):
                exclusions[card.rank] = phrase
        return exclusions

    @cached_property
    def promotable_cards(self) -> dict[int, Result]:
        """The cards that are not Shorts, shelves, paywalled, lowered or ruled out by the note."""
        return {
            card.rank: card
            for card in self.results
            if card.video
            and not (card.video.short or card.video.shelf or card.video.paywalled)
            and card.rank not in self.note_exclusions
            and self.channel_levels.get(card.rank) != "lower"
        }

    @cached_property
    def replay_days(self) -> dict[int, int]:
        """The number of days on which each habitually replayed video was watched."""
        parameters, at = self.parameters.history, self.cause.at
        ids = {card.rank: card.video.id for card in self.results if card.video}
        days = videos.get_watch_days(
            self.db, ids.values(), at - parameters.replay_window_seconds, at
        )
        return {
            rank: days[video_id]
            for rank, video_id in ids.items()
            if days.get(video_id, 0) >= parameters.min_replay_days
        }

    @cached_property
    def played_ranks(self) -> set[int]:
        """The videos that the user has started, in this browser or on another device."""
        ids = {result.rank: viewing_session.parse_video_id(result.url) for result in self.results}
        played_ids = videos.filter_played(self.db, filter(None, ids.values()), self.cause.at)
        played_ids.update(play.video.id for play in viewing_session.get_task_plays(self.page.task))
        return {
            result.rank
            for result in self.results
            if ids[result.rank] in played_ids or (result.video and result.video.started)
        }

    @cached_property
    def shelf_titles(self) -> dict[int, list[str]]:
        """The first titles on each shelf, by the rank of its lead card."""
        leads = (r for r in self.results if r.video and r.video.shelf == "lead")
        return {
            lead.rank: [lead.title, *(card.title for card in self._get_shelf_members(lead.rank))]
            for lead in leads
        }

    def score_relevance(self, query: str) -> dict[int, float]:
        """Return each card's relevance to `query`. A shelf has the mean of its titles."""
        return {
            result.rank: fmean(
                viewing_session.score_title_relevance(query, title, self.channels.get(result.rank))
                for title in self.shelf_titles.get(result.rank, [result.title])
            )
            for result in self.results
        }

    def _get_shelf_members(self, lead_rank: int) -> Iterator[Result]:
        offsets = range(1, self.parameters.relevance.max_shelf_titles)
        following = (self.page.results.get(lead_rank + offset) for offset in offsets)
        return takewhile(is_shelf_member, filter(None, following))
