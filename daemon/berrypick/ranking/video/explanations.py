"""The reasons shown to the user for promoted and recommended videos."""

from berrypick.durations import DAY
from berrypick.personalization.viewing_profile import ViewingProfile
from berrypick.store.videos import extract_topic_terms

_MAX_QUOTED_TERMS = 5


def quote_shared_terms(text: str, title: str) -> str:
    """Return a quoted list of the terms of `title` that are also in `text`, or an empty string."""
    stems = extract_topic_terms(text)
    terms = [f"“{term}”" for stem, term in extract_topic_terms(title).items() if stem in stems]
    return " and ".join(", ".join(terms[:_MAX_QUOTED_TERMS]).rsplit(", ", 1))


def explain_earlier_watch(age_seconds: float) -> str:
    for unit, unit_seconds in (("year", 365 * DAY), ("month", 30 * DAY), ("day", DAY)):
        if count := int(age_seconds // unit_seconds):
            return f"You watched this {count} {unit}{'s' * (count > 1)} ago."
    return "You watched this in the past day."


def explain_channel_affinity(profile: ViewingProfile, key: str, name: str) -> str:
    if habit := profile.habits.get(key):
        time_clause = ", mostly at about this time" if habit.usual_hour else ""
        return f"You watched {name} on {habit.days} days{time_clause}."
    return f"You subscribe to {name}."
