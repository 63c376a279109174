"""The events of a study log, and the prompts shown to a participant."""

from typing import Literal

from berrypick.protocol.actions import Note
from berrypick.protocol.fields import Id, Name, PageEvent, Record, Tagged, Text

QuestionKind = Literal["intent", "need", "satisfaction", "usefulness", "scale", "choice", "text"]


class Assigned(PageEvent, kw_only=True, tag="assigned"):
    """The `condition` that a page was shown under, and the `trial` number of its assigned task."""

    condition: Name | None = None
    trial: int | None = None


class Answered(PageEvent, kw_only=True, tag="answer"):
    """`prompt` identifies one occurrence of `question`. A `value` of None means skipped.

    If the answer concerns no page of the study, `page` equals `prompt`.
    """

    prompt: Name
    question: Name
    kind: QuestionKind
    value: Text | Note | None = None
    trial: int | None = None
    visit: Id | None = None


class NextQueriesShown(PageEvent, kw_only=True, tag="next_queries_shown"):
    """The open panel suggested queries. Their text is not logged."""


class NextQueryFollowed(PageEvent, kw_only=True, tag="next_query_followed"):
    """The page's query is one that the panel last suggested."""


class Prompt(Record, kw_only=True):
    """An assigned task to `begin` or `work` on, a question, or notice that the study is `over`.

    `about` describes the task or result in question. `choices` holds (value, label) pairs.
    """

    id: Name
    kind: Literal["begin", "work", "choice", "need", "text", "over"]
    heading: str
    text: str
    about: str = ""
    choices: list[tuple[str, str]] = []
    ends_at: float | None = None


class StudyStep(Tagged, kw_only=True, tag="study_step"):
    """Submits `answer` to `prompt`, if given.

    The reply is the next `Prompt` for `page`, or null.
    """

    page: Id
    prompt: Name | None = None
    answer: Text | Note | None = None


StudyEvent = Assigned | Answered | NextQueriesShown | NextQueryFollowed
