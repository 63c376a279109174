"""Renders a task's panel as Markdown."""

import re
from datetime import datetime
from urllib.parse import quote

from berrypick.protocol.actions import Note
from berrypick.protocol.requests import Link, Panel, Step
from berrypick.recommendations.exploration.panel import build_panel
from berrypick.store.database import Connection
from berrypick.store.trails import get_task_name
from berrypick.tasks.model import Page

_MARKUP_PATTERN = re.compile(r"[\\`*_\[\]<>&|~$#]|^[-+=]|(?<=\d)[.)](?= )")


def _escape_text(text: str) -> str:
    """Collapse `text` to one line and escape its Markdown syntax."""
    return _MARKUP_PATTERN.sub(r"\\\g<0>", " ".join(text.split()))


def _format_link(link: Link) -> str:
    text = _escape_text(link.title or link.url)
    if link.url.lower().startswith(("http://", "https://")):
        text = f"[{text}]({quote(link.url, safe='%/:?=&#+,;@~!$*')})"
    if link.seconds is None:
        return text
    minutes = round(link.seconds / 60)
    return f"{text} ({minutes} min)" if link.seconds >= 60 else f"{text} ({link.seconds:.0f} s)"


def _format_step(step: Step) -> str:
    day = datetime.fromtimestamp(step.at).date()
    opened = "".join(f"\n  - {_format_link(link)}" for link in step.opened)
    return f"**{_escape_text(step.query)}** ({day}){opened}"


def _format_note(note: Note) -> list[str]:
    parts = {
        "What": note.what,
        "Why": note.why,
        "Background": note.background,
        "Ideal answer": note.ideal_answer,
        "Keywords": note.keywords,
    }
    return [f"{label}: {_escape_text(text)}" for label, text in parts.items() if text.strip()]


def _render_panel(name: str, panel: Panel) -> str:
    sections = {
        "Note": _format_note(panel.note or Note()),
        "Kept": list(map(_format_link, panel.kept)),
        "Trail": list(map(_format_step, panel.trail)),
        "Useful before": list(map(_format_link, panel.earlier)),
        "Next queries": list(map(_escape_text, panel.next_queries)),
    }
    blocks = [
        f"## {heading}\n\n" + "".join(f"- {item}\n" for item in items)
        for heading, items in sections.items()
        if items
    ]
    return "\n".join([f"# {_escape_text(name)}\n", *blocks])


def render_task_markdown(db: Connection, page: Page) -> str:
    name = get_task_name(db, page.task.id) or page.task.pages[0].query or "A search"
    return _render_panel(name, build_panel(db, page))
