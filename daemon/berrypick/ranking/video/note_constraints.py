"""Parses a task's note into the text to match, and the videos to rule out."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from berrypick.protocol.actions import Note
from berrypick.protocol.video import Video
from berrypick.ranking.web.observers.note import EXCLUSION_PATTERN
from berrypick.store.videos import extract_topic_terms

_MAX_FIELD_CHARACTERS = 600
_ALTERNATIVE_PATTERN = re.compile(r"\b(?:or|nor|and|no|not)\b|/", re.I)
_SHORTS_PATTERN = re.compile(r"(?:youtube |yt )?#?shorts(?: videos?)?(?: please)?", re.I)
_LIVE_PATTERN = re.compile(r"(?:live(?:[ -]?streams?| videos?)?|streams)(?: please)?", re.I)
_LONG_PATTERN = re.compile(
    r"\b(?:in[ -]depth|deep[ -]dives?|detailed|thorough|long[ -]form|long(?= videos?\b))\b", re.I
)
_BRIEF_PATTERN = re.compile(
    r"\b(?:brief|concise|(?:quick|short)(?= videos?\b| intro| overview))\b", re.I
)
# Languages that a title's script identifies, by the first word of its letters' Unicode names.
_SCRIPT_BY_LANGUAGE = {
    "hindi": "DEVANAGARI",
    "marathi": "DEVANAGARI",
    "russian": "CYRILLIC",
    "urdu": "ARABIC",
    "korean": "HANGUL",
    "japanese": "HIRAGANA",
    "chinese": "CJK",
} | {
    language: language.upper()
    for language in (
        "arabic",
        "bengali",
        "greek",
        "hebrew",
        "kannada",
        "malayalam",
        "tamil",
        "telugu",
        "thai",
    )
}
_MIN_SCRIPT_LETTERS = 3


def _uses_script(text: str, script: str) -> bool:
    letter_count = sum(unicodedata.name(letter, "").startswith(script) for letter in text)
    return letter_count >= _MIN_SCRIPT_LETTERS


@dataclass(frozen=True)
class NoteConstraints:
    """`text` is the note without its `exclusions` and its preferred `length`."""

    text: str
    exclusions: tuple[str, ...]
    length: Literal["long", "brief"] | None

    def find_exclusion(self, title: str, video: Video) -> str | None:
        """Return the first of `exclusions` that applies to `video`."""
        text = f"{title} {video.channel or ''}"
        for phrase in self.exclusions:
            if _SHORTS_PATTERN.fullmatch(phrase):
                is_excluded = video.short or "#shorts" in title.casefold()
            elif _LIVE_PATTERN.fullmatch(phrase):
                is_excluded = video.live
            else:
                terms = extract_topic_terms(phrase)
                script = _SCRIPT_BY_LANGUAGE.get(" ".join(terms.values()))
                is_excluded = bool(terms) and terms.keys() <= extract_topic_terms(text).keys()
                is_excluded |= script is not None and _uses_script(text, script)
            if is_excluded:
                return phrase
        return None


@lru_cache(maxsize=4)
def _parse_note_text(text: str) -> NoteConstraints:
    exclusions = tuple(
        phrase.strip()
        for clause, word in EXCLUSION_PATTERN.findall(text)
        for phrase in _ALTERNATIVE_PATTERN.split(clause or word)
        if phrase.strip()
    )
    text = EXCLUSION_PATTERN.sub(" ", text)
    if _LONG_PATTERN.search(text):
        return NoteConstraints(_LONG_PATTERN.sub(" ", text), exclusions, "long")
    length: Literal["brief"] | None = "brief" if _BRIEF_PATTERN.search(text) else None
    return NoteConstraints(_BRIEF_PATTERN.sub(" ", text), exclusions, length)


def parse_note(note: Note | None) -> NoteConstraints:
    """The background causes topic drift, so it counts only if `background_matters`."""
    fields = [note.what, note.keywords, note.ideal_answer, note.why] if note else []
    if note and note.background_matters:
        fields.append(note.background)
    return _parse_note_text("; ".join(field[:_MAX_FIELD_CHARACTERS] for field in fields if field))
