"""Evidence from the text of a task's queries and note."""

from berrypick.intent.evidence import ABSTAIN, create_intent_opinion, probability_to_opinion
from berrypick.intent.parameters import QUERY_TEXT
from berrypick.intent.query.model import predict_exploratory
from berrypick.intent.user_model import UserModel
from berrypick.opinion import Opinion, fuse_by_consensus
from berrypick.tasks.context import EngineContext
from berrypick.tasks.model import Page


def observe_query(model: UserModel, _: EngineContext, page: Page) -> Opinion:
    """Average the current query's probability with the mean of the task's latest other queries."""
    current = page.latest_search.query
    if not current:
        return ABSTAIN
    p = model.predict_exploratory(current)
    if earlier := [text for text in page.task.queries if text != current][
        -QUERY_TEXT.max_earlier_queries :
    ]:
        p = (p + sum(map(model.predict_exploratory, earlier)) / len(earlier)) / 2
    return probability_to_opinion(p)


def observe_note(_: EngineContext, page: Page) -> Opinion:
    """Return fixed exploratory evidence for having a note, plus the evidence of its text."""
    note = page.task.note
    text = note and f"{note.what} {note.why} {note.ideal_answer} {note.keywords}".strip()
    if not text:
        return ABSTAIN
    return fuse_by_consensus(
        [
            create_intent_opinion(exploratory=QUERY_TEXT.note_evidence),
            probability_to_opinion(predict_exploratory(text[: QUERY_TEXT.max_note_characters])),
        ]
    )
