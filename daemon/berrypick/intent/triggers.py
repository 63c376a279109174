"""Selects the events that can change a verdict. Most running totals cannot."""

from bisect import bisect

from berrypick.intent.observers.behaviour import was_answer_read
from berrypick.intent.parameters import BEHAVIOUR, RECLASSIFICATION
from berrypick.protocol.actions import Corrected, Kept, Noted
from berrypick.protocol.capture import ListRead, PageViewed, VisitAttended, VisitOpened
from berrypick.protocol.fields import Event
from berrypick.protocol.video import Played, Previewed
from berrypick.tasks.model import Page


def _update_stage(page: Page, measurement: str, stage: object, initial: object = None) -> bool:
    """Record the `stage` of `measurement` on `page`, and return whether it changed."""
    previous = page.classified_totals.get(measurement, initial)
    page.classified_totals[measurement] = stage
    return stage != previous


def should_reclassify(page: Page, event: Event) -> bool:
    """Return whether `event` can change the verdict. A running total must cross a threshold."""
    match event:
        case VisitOpened() | VisitAttended() if len(page.visits) > RECLASSIFICATION.max_visits:
            return False
        case PageViewed():
            stage = (event.scroll_depth >= BEHAVIOUR.min_deep_scroll, was_answer_read(page))
            return _update_stage(page, "view", stage, initial=(False, False))
        case VisitAttended() if visit := page.visits.get(event.visit):
            stage = (visit.bounced, (visit.dwell or 0) >= BEHAVIOUR.min_read_seconds)
            return _update_stage(page, f"visit {event.visit}", stage, initial=(False, False))
        case Played():
            threshold_index = bisect(
                RECLASSIFICATION.playback_thresholds_seconds,
                event.seconds + event.background_seconds,
            )
            return _update_stage(
                page,
                f"play {event.play}",
                (threshold_index, min(event.skips, RECLASSIFICATION.max_skips)),
            )
        case ListRead():
            page.classified_totals["list"] = True
            return True
    return isinstance(event, VisitOpened | Corrected | Noted | Kept | Previewed)
