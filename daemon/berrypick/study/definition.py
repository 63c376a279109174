"""The schema of a study file. It is never executed, and can only restrict what is captured."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from hashlib import sha256
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from pyrage import RecipientError, x25519

from berrypick.config.sites import load_site_rules
from berrypick.protocol.blocks import FoldMode
from berrypick.protocol.fields import Intent
from berrypick.protocol.study import QuestionKind
from berrypick.store.bundle_tables import TABLES, BundleTable, CollectedPart
from berrypick.tasks.model import VIDEO_SITE

Key = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,39}\Z")]
ShortText = Annotated[str, Meta(min_length=1, max_length=200)]
Paragraph = Annotated[str, Meta(min_length=1, max_length=2000)]
Days = Annotated[float, Meta(gt=0, le=3650)]
Moment = Literal["start", "before", "after", "end"]
KeyPath = tuple[str | int, ...]

_VALID_YEARS = range(2000, 3000)
_POST_TASK_KINDS = ("intent", "satisfaction", "usefulness")
# Keys of a study or a condition that were added after the first release, with their defaults.
# They enter the digest only with another value, so that earlier files keep their digests.
_ADDED_KEY_DEFAULTS: dict[str, object] = {
    "schedule_version": 1,
    "history_card": False,
    "history_search": True,
    "next_queries": True,
    "video_additions": True,
    "video_filters": False,
    "fold_ai_answers": "never",
    "fold_other_blocks": "never",
}


class _TomlTable(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Condition(_TomlTable, kw_only=True):
    """Each feature defaults to its state in the first release, so no upgrade changes a study."""

    id: Key
    mode: Literal["log", "adaptive", "forced", "interleaved"]
    intent: Intent | None = None
    blind: bool = False
    history_card: bool = False
    history_search: bool = True
    next_queries: bool = True
    video_additions: bool = True
    video_filters: bool = False
    fold_ai_answers: FoldMode = "never"
    fold_other_blocks: FoldMode = "never"

    @property
    def shows_control(self) -> bool:
        return self.mode in ("adaptive", "forced") and not self.blind


class AssignedTask(_TomlTable, kw_only=True):
    """A task set by the researcher. With `once`, it comes first and has no condition."""

    id: Key
    prompt: Paragraph
    intent: Intent | None = None
    minutes: Annotated[float, Meta(gt=0, le=1440)] | None = None
    wait_hours: Annotated[float, Meta(ge=0, le=8760)] = 0.0
    once: bool = False


class Question(_TomlTable, kw_only=True):
    id: Key
    kind: QuestionKind
    text: Paragraph | None = None
    when: Moment = "after"
    choices: Annotated[tuple[ShortText, ...], Meta(max_length=11)] = ()


def get_known_sites() -> tuple[str, ...]:
    """Return the ids of the built-in sites. The ids of user-defined sites may be private."""
    return (*(site.id for site in load_site_rules(None)), VIDEO_SITE)


class Study(_TomlTable, kw_only=True):
    id: Key
    version: ShortText | int
    title: ShortText
    contact: ShortText
    consent: Annotated[str, Meta(min_length=1, max_length=50_000)]
    public_key: ShortText
    sites: Annotated[tuple[Key, ...], Meta(min_length=1)]
    text: Literal["full", "hashed", "features"]
    conditions: Annotated[tuple[Condition, ...], Meta(min_length=1, max_length=12)]
    collect: tuple[CollectedPart, ...] = ("results", "visits", "trails", "playback", "notes")
    starts: date | None = None
    ends: date | None = None
    days: Days | None = None
    design: Literal["between", "within"] = "between"
    seed: int = 0
    schedule_version: Literal[1, 2] = 1
    period_days: Days = 1.0
    repeat_tasks: bool = True
    between_tasks: bool = False
    ask_share: Annotated[float, Meta(ge=0, le=1)] = 0.3
    ask_a_day: Annotated[int, Meta(ge=1, le=100)] = 3
    tasks: Annotated[tuple[AssignedTask, ...], Meta(max_length=50)] = ()
    questions: Annotated[tuple[Question, ...], Meta(max_length=50)] = ()

    @property
    def digest(self) -> str:
        """A hash of the parsed settings, independent of comments and formatting."""
        settings = msgspec.to_builtins(self)
        for table in (settings, *settings["conditions"]):
            for key, default in _ADDED_KEY_DEFAULTS.items():
                if key in table and table[key] == default:
                    del table[key]
        return sha256(msgspec.json.encode(settings)).hexdigest()[:12]

    @property
    def tables(self) -> dict[str, BundleTable]:
        """The tables that this study's bundles contain."""
        return {name: t for name, t in TABLES.items() if t.part in (None, *self.collect)}

    @property
    def compared_tasks(self) -> list[AssignedTask]:
        return [task for task in self.tasks if not task.once]


def find_validation_errors(study: Study, today: date | None) -> Iterator[tuple[KeyPath, str]]:
    """Yield (key path, message) for each violated constraint that the types cannot express."""
    try:
        x25519.Recipient.from_str(study.public_key)
    except RecipientError:
        yield ("public_key",), "this is not an age public key, which begins with age1"
    known_sites = get_known_sites()
    for index, site in enumerate(study.sites):
        if site not in known_sites:
            cause = f"Berrypick does not read {site!r}. It reads {', '.join(known_sites)}"
            yield ("sites", index), cause
    yield from _find_date_errors(study)
    if today and study.ends and study.ends < today:
        yield ("ends",), f"{study.ends} is in the past, so nobody could join"
    yield from _find_design_errors(study)
    yield from _find_question_errors(study)
    for name in ("conditions", "tasks", "questions"):
        id_counts: Counter[str] = Counter()
        for index, entry in enumerate(getattr(study, name)):
            id_counts[entry.id] += 1
            if id_counts[entry.id] > 1:
                yield (name, index, "id"), f"{entry.id!r} is used twice"


def _find_date_errors(study: Study) -> Iterator[tuple[KeyPath, str]]:
    for name, day in (("starts", study.starts), ("ends", study.ends)):
        if day and day.year not in _VALID_YEARS:
            yield (name,), f"the year {day.year} is out of range"
    if not (study.ends or study.days):
        yield ("ends",), "a study must end by itself, so give `ends` or `days`"
    if study.starts and study.ends and study.ends < study.starts:
        yield ("ends",), "the study ends before it starts"


def _find_feature_errors(condition: Condition) -> Iterator[tuple[str, str]]:
    """Yield (key, message) for each enabled feature that `condition` could not show."""
    if condition.history_card and (condition.blind or condition.mode == "interleaved"):
        yield "history_card", "a blind or interleaved condition cannot show the history card"
    for key in ("video_filters", "fold_ai_answers", "fold_other_blocks"):
        if getattr(condition, key) != _ADDED_KEY_DEFAULTS[key] and not condition.shows_control:
            yield key, f"`{key}` needs an adaptive or forced condition that is not blind"


def _find_design_errors(study: Study) -> Iterator[tuple[KeyPath, str]]:
    for index, condition in enumerate(study.conditions):
        if (condition.mode == "forced") != (condition.intent is not None):
            yield (
                ("conditions", index, "intent"),
                "a forced condition has an `intent`; others have none",
            )
        if condition.mode == "interleaved" and "visits" not in study.collect:
            yield ("collect",), 'interleaving is scored by clicks, so it needs "visits"'
        for key, message in _find_feature_errors(condition):
            yield ("conditions", index, key), message
    if study.tasks and not study.compared_tasks:
        yield ("tasks", 0, "once"), "every task is done `once`, so no condition would be used"
    is_partitioned = study.design == "within" and not study.repeat_tasks
    if is_partitioned and study.conditions and len(study.compared_tasks) % len(study.conditions):
        yield ("repeat_tasks",), "the tasks cannot be divided evenly among the conditions"


def _find_question_errors(study: Study) -> Iterator[tuple[KeyPath, str]]:
    for index, question in enumerate(study.questions):
        kind, key_path = question.kind, ("questions", index)
        if kind in ("scale", "choice", "text") and not question.text:
            yield (*key_path, "text"), f"a {kind} question needs a `text`"
        if kind in ("scale", "choice") and len(set(question.choices)) < 2:
            yield (*key_path, "choices"), f"a {kind} question needs two or more different `choices`"
        if kind not in ("scale", "choice") and question.choices:
            yield (*key_path, "choices"), "only scale and choice questions have `choices`"
        if kind in _POST_TASK_KINDS and question.when != "after":
            yield (*key_path, "when"), f"a question of {kind} is asked after a task"
        if kind == "need" and question.when in ("start", "end"):
            yield (*key_path, "when"), "a need is described before or after a task"
