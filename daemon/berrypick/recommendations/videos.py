"""Selects the videos to offer beside YouTube's own list, for each intent."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from berrypick.durations import DAY
from berrypick.personalization import viewing_session
from berrypick.personalization.refinding import get_best_candidate
from berrypick.personalization.video_preferences import VideoPreferences
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.personalization.viewing_session import parse_video_id
from berrypick.protocol.advice import Offer
from berrypick.protocol.fields import VerdictIntent
from berrypick.protocol.video import WATCH_URL, Video
from berrypick.ranking.refinding import explain_refinding
from berrypick.ranking.video.explanations import explain_channel_affinity, explain_earlier_watch
from berrypick.ranking.video.note_constraints import parse_note
from berrypick.retrieval.watched_videos import find_watched_videos
from berrypick.store import videos
from berrypick.store.channels import get_video_channel
from berrypick.store.videos import VideoRecord
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page
from berrypick.text.vectors import embed_text
from berrypick.youtube.fetch_cache import FetchCache, FetchEntry, FetchKind


@dataclass(frozen=True)
class VideoRecommendationParameters:
    max_offers: int = 4
    max_refound_videos: int = 2
    max_upload_age_seconds: float = 21 * DAY
    upload_half_life_seconds: float = 21 * DAY
    max_card_age_seconds: float = 7 * DAY
    # A channel page gives no dates but lists the newest first. This many count as new uploads.
    max_undated_uploads: int = 2
    undated_score_factor: float = 0.8
    max_subscription_cards: int = 200
    max_recent_cards: int = 80
    max_checked_candidates: int = 60
    min_on_topic_cosine: float = 0.3
    min_same_subtopic_cosine: float = 0.83


class VideoCandidate(NamedTuple):
    score: float
    video: VideoRecord
    reason: str
    published_at: float | None = None


@dataclass(slots=True)
class VideoRecommender:
    """Recommends videos for `page` at the Unix time `at`, under `intent`."""

    context: EngineContext
    fetch_cache: FetchCache
    page: Page
    at: float
    intent: VerdictIntent
    parameters: VideoRecommendationParameters = VideoRecommendationParameters()

    def recommend_videos(self) -> list[Offer]:
        limit, intent = self.parameters.max_offers, self.intent
        selected: Iterable[VideoCandidate] = ()
        if intent == "lookup":
            selected = self._refind_videos()
        elif intent == "repeat":
            uploads = self._filter_candidates(self._find_uploads())
            selected = [*self._refind_videos(), *_alternate_channels(uploads)]
        elif intent == "exploratory":
            topical = self._filter_candidates(self._find_on_topic_videos())
            topical = list(islice(self._diversify_candidates(topical), limit))
            # A search or a video names its topic, so the user's general interests do not apply.
            is_home = self.page.opened.surface == "home"
            interesting = self._filter_candidates(self._find_interest_videos()) if is_home else []
            quota = limit - 1 if viewing_session.get_video_query(self.page) else limit // 2
            selected = self._diversify_candidates(
                [*topical[:quota], *interesting, *topical[quota:]]
            )
        return [_create_offer(candidate) for candidate in islice(selected, limit)]

    @property
    def _profile(self) -> ViewingProfile:
        return viewing_session.get_profile_before(self.context.db, self.page.task)

    def _get_fetched_entries(self, *kinds: FetchKind) -> list[FetchEntry]:
        return self.fetch_cache.get_entries(*kinds) if self.context.settings.fetch_videos else []

    def _get_recent_cards(self) -> list[VideoRecord]:
        return videos.get_latest_cards(self.context.db, self.at, self.parameters.max_recent_cards)

    def _filter_candidates(
        self, candidates: Iterable[VideoCandidate], *, allow_played: bool = False
    ) -> list[VideoCandidate]:
        """Sort by score, and drop videos that are on the page, declined, filtered or played.

        With `allow_played`, videos played before this task remain.
        """
        task, db = self.page.task, self.context.db
        excluded_ids = {parse_video_id(result.url) for result in self.page.results.values()}
        excluded_ids.add(parse_video_id(self.page.opened.url or ""))
        excluded_ids.update(parse_video_id(visit.url) for visit in task.visits)
        excluded_ids.update(play.video.id for play in viewing_session.get_task_plays(task))
        excluded_ids.update(video_id for page in task.pages for video_id in page.dismissed)
        note = parse_note(task.note)
        ranked = sorted(
            (
                candidate
                for candidate in candidates
                if (video := candidate.video).id not in excluded_ids
                and not note.find_exclusion(video.title, Video(id=video.id, channel=video.channel))
            ),
            key=lambda candidate: candidate.score,
            reverse=True,
        )
        ranked = self._apply_preferences(ranked)[: self.parameters.max_checked_candidates]
        video_ids = [candidate.video.id for candidate in ranked]
        excluded_ids.update(videos.filter_declined(db, video_ids, self.page.id, self.at))
        excluded_ids.update(videos.filter_paywalled(db, video_ids))
        if not allow_played:
            excluded_ids.update(videos.filter_played(db, video_ids, self.at))
        return [candidate for candidate in ranked if candidate.video.id not in excluded_ids]

    def _apply_preferences(self, candidates: list[VideoCandidate]) -> list[VideoCandidate]:
        """Drop filtered videos and hidden or lowered channels; put pinned and raised ones first."""
        db = self.context.db
        preferences = VideoPreferences(self.context)
        if not (preferences.has_channel_levels or preferences.filters):
            return candidates
        details = videos.get_video_details(db, (candidate.video.id for candidate in candidates))
        allowed = []
        for candidate in candidates:
            record = candidate.video
            video = details.get(record.id) or Video(id=record.id, channel=record.channel)
            video.duration = video.duration or record.duration
            if preferences.allows_offer(record.title, video, self.intent):
                level = preferences.get_channel_level(get_video_channel(video))
                allowed.append(({"pin": 0, "raise": 1}.get(level, 2), candidate))
        return [candidate for _, candidate in sorted(allowed, key=itemgetter(0))]

    def _refind_videos(self) -> list[VideoCandidate]:
        """Return watched videos that match the query, and the usual video for that query."""
        db, page = self.context.db, self.page
        if not page.query:
            return []
        candidates = [
            VideoCandidate(relevance, video, explain_earlier_watch(self.at - video.at))
            for relevance, video in find_watched_videos(db, page.task, page.query)
        ]
        usual = get_best_candidate(db, page)
        if usual and usual.is_usual and (video_id := parse_video_id(usual.click.url)):
            video = VideoRecord(video_id, usual.click.title, None, None, usual.click.at)
            candidates = [candidate for candidate in candidates if candidate.video.id != video_id]
            candidates.append(VideoCandidate(1, video, explain_refinding(usual)))
        limit = self.parameters.max_refound_videos
        return self._filter_candidates(candidates, allow_played=True)[:limit]

    def _find_uploads(self) -> Iterator[VideoCandidate]:
        """Yield recent videos of habitual and subscribed channels, by affinity and freshness."""
        profile, parameters, page = self._profile, self.parameters, self.page
        keys = set(profile.familiar_channels)
        if page.query:
            listed = (get_video_channel(r.video) for r in page.results.values() if r.video)
            keys.intersection_update(map(profile.find_familiar_key, listed))
        subject, page_channel = (
            viewing_session.get_page_subject(page),
            viewing_session.get_page_channel(page),
        )
        for key, video, published_at in self._list_uploads(keys):
            if page.opened.surface == "watch" and not viewing_session.is_page_related(
                subject, page_channel, video.title, video.channel
            ):
                continue
            freshness = 0.5 ** (max(0, self.at - video.at) / parameters.upload_half_life_seconds)
            factor = 1 if published_at else parameters.undated_score_factor
            score = profile.get_key_affinity(key) * freshness * factor
            reason = explain_channel_affinity(profile, key, video.channel or "")
            yield VideoCandidate(score, video, reason, published_at)

    def _list_uploads(self, keys: set[str]) -> Iterator[tuple[str, VideoRecord, float | None]]:
        """Yield (channel key, video, publication time) for the channels with `keys`."""
        profile, parameters = self._profile, self.parameters
        for entry in self._get_fetched_entries("feed", "channel"):
            if entry.subject in keys:
                is_dated, name = entry.kind == "feed", profile.familiar_channels[entry.subject].name
                for video in entry.videos[: None if is_dated else parameters.max_undated_uploads]:
                    if self.at - video.at < parameters.max_upload_age_seconds:
                        yield (
                            entry.subject,
                            video._replace(channel=name),
                            video.at if is_dated else None,
                        )
        since, find_key = (
            self.at - parameters.max_card_age_seconds,
            cache(profile.find_familiar_key),
        )
        for video, channel in videos.get_subscription_cards(
            self.context.db, since, self.at, parameters.max_subscription_cards
        ):
            if (key := find_key(channel)) and key in keys:
                yield key, video, None

    def _exclude_known_channels(self, records: Iterable[VideoRecord]) -> list[VideoRecord]:
        """Drop the videos of habitual channels and of channels tried in this task."""
        channels = viewing_session.get_tried_channels(self.page.task)
        channels.update(habit.channel.name for habit in self._profile.habits.values())
        return [video for video in records if video.channel not in channels]

    def _find_on_topic_videos(self) -> Iterator[VideoCandidate]:
        subject = viewing_session.get_page_subject(self.page)
        if not subject:
            return
        subject_vector, min_cosine = embed_text(subject), self.parameters.min_on_topic_cosine
        records = self._get_recent_cards()
        for entry in self._get_fetched_entries("topic"):
            if subject_vector @ embed_text(entry.subject) >= min_cosine:
                records += entry.videos
        for video in self._exclude_known_channels(records):
            if (cosine := float(subject_vector @ embed_text(video.title))) >= min_cosine:
                yield VideoCandidate(cosine, video, "On this subject, from another channel.")

    def _find_interest_videos(self) -> Iterator[VideoCandidate]:
        profile = self._profile
        interests = profile.get_interests(self.context.settings)
        fetched = {entry.subject: entry.videos for entry in self._get_fetched_entries("interest")}
        cards = self._exclude_known_channels(self._get_recent_cards()) if interests else []
        for interest in interests:
            reason = f"From your interest in {interest.name}."
            matches = self._exclude_known_channels(fetched.get(interest.name, []))
            matches += [c for c in cards if profile.matches_interest(interest, c.title, c.channel)]
            # Scoring by index makes the interests alternate after sorting.
            yield from (
                VideoCandidate(-index, video, reason) for index, video in enumerate(matches)
            )

    def _diversify_candidates(
        self, candidates: Iterable[VideoCandidate]
    ) -> Iterator[VideoCandidate]:
        """Yield at most one video for each channel and each subtopic."""
        min_cosine = self.parameters.min_same_subtopic_cosine
        selected: list[VideoRecord] = []
        for candidate in candidates:
            video = candidate.video
            if not any(
                video.id == other.id
                or video.channel == other.channel
                or embed_text(video.title) @ embed_text(other.title) >= min_cosine
                for other in selected
            ):
                selected.append(video)
                yield candidate


def _alternate_channels(candidates: list[VideoCandidate]) -> list[VideoCandidate]:
    """Return the distinct videos in round-robin order by channel."""
    rounds: dict[str, tuple[int, VideoCandidate]] = {}
    channel_counts: Counter[str | None] = Counter()
    for candidate in candidates:
        if candidate.video.id not in rounds:
            rounds[candidate.video.id] = channel_counts[candidate.video.channel], candidate
            channel_counts[candidate.video.channel] += 1
    return [candidate for _, candidate in sorted(rounds.values(), key=itemgetter(0))]


def _create_offer(candidate: VideoCandidate) -> Offer:
    _, record, reason, published_at = candidate
    video = Video(
        id=record.id, channel=record.channel, duration=record.duration, published=published_at
    )
    return Offer(url=WATCH_URL + record.id, title=record.title, reason=reason, video=video)
