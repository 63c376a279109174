"""The parts of a result page outside its list: AI answers, their citations, and other blocks."""

from typing import Annotated, Literal

from msgspec import Meta

from berrypick.protocol.fields import PageEvent, Record, Title, Url

MAX_CITATIONS = 100

Block = Literal[
    "ai_overview", "answer_box", "knowledge_panel", "questions", "news", "videos", "other"
]
FoldMode = Literal["never", "always", "unless_lookup"]


class Citation(Record, kw_only=True):
    """A source that an AI answer links to. `host_only` is as in `Result`."""

    url: Url
    title: Title = ""
    host_only: bool = False


class CitationsRead(PageEvent, kw_only=True, tag="citations"):
    """Further sources of the page's AI answer, which may stream in after the list."""

    citations: Annotated[list[Citation], Meta(max_length=MAX_CITATIONS)] = []
