"""The state that all parts of the engine can read."""

from dataclasses import dataclass, field
from pathlib import Path

from berrypick.protocol.actions import Level, PreferenceEvent, SitePreferred
from berrypick.protocol.settings import Settings
from berrypick.protocol.video_preferences import VideoPreferenceEvent
from berrypick.store.database import Connection
from berrypick.tasks.task_cache import TaskCache
from berrypick.text.urls import get_host


@dataclass(slots=True)
class EngineContext:
    """`db` is read-only here, and lacks the uncommitted events that `task_cache` has.

    `models_directory` has the user's trained models, if any. `pending_preferences` has the latest
    site preferences, which may be uncommitted too, and `pending_video_preferences` the latest
    changes to channel levels and video filters, oldest first. A study condition may clear
    `uses_video_preferences` and `offers_videos`.
    """

    db: Connection
    task_cache: TaskCache
    settings: Settings
    models_directory: Path | None
    pending_preferences: dict[str, Level] = field(default_factory=dict)
    pending_video_preferences: list[VideoPreferenceEvent] = field(default_factory=list)
    uses_video_preferences: bool = True
    offers_videos: bool = True

    def add_pending_preference(self, event: PreferenceEvent) -> None:
        if isinstance(event, SitePreferred):
            self.pending_preferences[get_host(event.host)] = event.level
        elif isinstance(event, VideoPreferenceEvent):
            self.pending_video_preferences.append(event)
