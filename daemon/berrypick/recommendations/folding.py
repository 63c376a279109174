"""Selects the blocks of a result page that the user's settings fold away."""

from berrypick.protocol.blocks import Block, FoldMode
from berrypick.protocol.fields import VerdictIntent
from berrypick.protocol.settings import Settings
from berrypick.tasks.model import Page


def select_folded_blocks(settings: Settings, page: Page, intent: VerdictIntent) -> list[Block]:
    """The site can observe a fold, so `intent` must depend only on its own history."""
    if page.is_vertical:
        return []
    modes: dict[Block, FoldMode] = {
        "ai_overview": settings.fold_ai_answers,
        "questions": settings.fold_other_blocks,
        "news": settings.fold_other_blocks,
        "videos": settings.fold_other_blocks,
    }
    return [
        block
        for block, mode in modes.items()
        if mode == "always" or (mode == "unless_lookup" and intent != "lookup")
    ]
