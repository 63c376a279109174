"""Describes a study's use of data, for the consent page and for an ethics review."""

from collections.abc import Iterator

from berrypick import __version__
from berrypick.store.bundle_tables import CollectedPart
from berrypick.study.definition import Condition, Study
from berrypick.study.prompts import get_question_text

_PART_DESCRIPTIONS: dict[CollectedPart, str] = {
    "results": "The results and videos that were listed, their order, and how long each was seen.",
    "visits": "The results that were opened, and how long each was read.",
    "trails": "The sites reached from a result, five steps at most: the site only, not the page.",
    "playback": "The videos that were played, their channels, and for how long.",
    "notes": "Notes typed into Berrypick about a search.",
    "blocks": "How long an AI answer was on screen, the sources that it cited, searches on a "
    "site's other tabs, such as News, and which other links of the page were opened.",
}
_TEXT_LEVEL_DESCRIPTIONS = {
    "full": "Queries, titles and addresses are shared as they are. They can identify a person.",
    "hashed": "Queries, titles and addresses are replaced by codes. The researcher can tell when "
    "two are the same, but cannot read them: the key stays with the participant.",
    "features": "No queries, titles or addresses are shared, only measures such as their length.",
}
_MODE_DESCRIPTIONS = {
    "log": "pages are left as they are",
    "adaptive": "results are reordered and added to, by why the person seems to be searching",
    "forced": "results are reordered and added to, as if the intent were always {}",
    "interleaved": "the site's order is mixed with Berrypick's, with no sign of which is which",
}


def _describe_period(study: Study) -> str:
    start = f"From consent, but not before {study.starts}," if study.starts else "From consent"
    ends = [
        study.days and f"after {study.days:g} days",
        study.ends and f"at the end of {study.ends}",
        study.tasks and "after the last task",
    ]
    end_conditions = [end for end in ends if isinstance(end, str)]
    qualifier = ", whichever comes first" if len(end_conditions) > 1 else ""
    return f"{start} until it ends by itself {' or '.join(end_conditions)}{qualifier}."


def _describe_treatment(condition: Condition) -> str:
    text = _MODE_DESCRIPTIONS[condition.mode].format(condition.intent)
    if condition.blind and condition.mode in ("adaptive", "forced"):
        text = text.replace(" and added to", "") + ", with no sign of it"
    features = {
        "a card shows pages that were found earlier in the study": condition.history_card,
        "the address bar and the popup do not search the history": not condition.history_search,
        "video filters that are set during the study apply": condition.video_filters,
        "AI answers may be folded away": condition.fold_ai_answers != "never",
        "blocks of questions, news and videos may be folded away": (
            condition.fold_other_blocks != "never"
        ),
    }
    return "; ".join([text, *(clause for clause, applies in features.items() if applies)])


def summarize_data_use(study: Study) -> dict[str, list[str]]:
    """Map each heading to its sentences, all derived from the settings in `study`."""
    only_tasks = study.tasks and not study.between_tasks
    has_free_text = any(question.kind in ("need", "text") for question in study.questions)
    treatments = dict.fromkeys(map(_describe_treatment, study.conditions))
    shares_card = "visits" in study.collect and any(c.history_card for c in study.conditions)
    shares_panel = any(c.shows_control and c.next_queries for c in study.conditions)
    when = "For some people or times" if len(treatments) > 1 else "During the study"
    return {
        "When and where": [
            _describe_period(study),
            f"Only on: {', '.join(study.sites)}.",
            "Only during the set tasks." if only_tasks else "During all everyday use of them.",
        ],
        "What is shared": [
            "Each search or YouTube page: its time, query and scrolling, and Berrypick's guess "
            "of why the person came.",
            *(text for part, text in _PART_DESCRIPTIONS.items() if part in study.collect),
            *["The pages that the history card showed, and which were opened or dismissed."]
            * shares_card,
            *["Whether Berrypick suggested a next query, and whether one was used."] * shares_panel,
            _TEXT_LEVEL_DESCRIPTIONS[study.text],
            *["Answers to the study's questions."] * bool(study.questions),
            *["What is typed as an answer is shared word for word."] * has_free_text,
            "When the study was joined and left, for how long it was paused, and how many items "
            "were left out.",
        ],
        "What is never shared": [
            "Anything from before consent, during a pause or after withdrawal, imported history, "
            "and what Berrypick has learned from any of those.",
            "Other browsing, private windows, and the sites and words that are excluded, even if "
            "they were excluded after the search.",
        ],
        "What a search that is left out or forgotten leaves behind": [
            "None of its text, ids or times. Tasks, guesses and measures are worked out again "
            "without it. A note is left out with any search of its task.",
            "What happened on other pages stays as it happened, and that search may have shaped "
            "it: the order shown, whether Berrypick added anything, the guess that it acted on, "
            "and which searches were asked about.",
            "A result that is excluded, or a video that is left out, leaves a gap in the "
            "numbering of the lists that held it.",
        ],
        "What happens to pages": [f"{when}, {text}." for text in treatments],
        "Who is in control": [
            "Nothing is sent by Berrypick. The participant reviews the data, leaves out what they "
            "like, saves one file and sends it themselves.",
            "The file bears a random pseudonym, and only the researcher's key opens it. "
            "How it is sent, such as by email, may show who sent it.",
            "The participant can pause, withdraw or delete the study's data at any time. "
            f"To have a file that was already sent deleted, they ask: {study.contact}",
        ],
    }


def _format_field_rows(study: Study) -> Iterator[str]:
    suffix = " (hashed)" if study.text == "hashed" else ""
    for name, table in study.tables.items():
        columns = (
            column + suffix * (column in table.personal_columns)
            for column in table.columns
            if not (study.text == "features" and column in table.personal_columns)
            and (column != "note" or "notes" in study.collect)
            and (column not in ("ai_answer_seconds", "block") or "blocks" in study.collect)
        )
        yield f"| `{name}` | {', '.join(columns)} |"


def render_data_statement(study: Study) -> str:
    """Return the full data statement for `study`, as Markdown."""
    lines = [
        f"# Data statement: {study.title}",
        f"Study `{study.id}`, version {study.version}, digest `{study.digest}`. "
        f"Written by Berrypick {__version__} from the study file.",
    ]
    prompts = {
        "Set tasks": [task.prompt for task in study.tasks],
        "Questions": [get_question_text(question) for question in study.questions],
    }
    for heading, sentences in (summarize_data_use(study) | prompts).items():
        if sentences:
            lines += [f"## {heading}", "\n".join(f"- {' '.join(s.split())}" for s in sentences)]
    lines += [
        "## Every field",
        "\n".join(["| Table | Fields |", "|---|---|", *_format_field_rows(study)]),
        "## Protection",
        f"Bundles are encrypted in the age format (X25519) to `{study.public_key}`. Hashes are "
        "HMAC-SHA-256 under a random key for each participant. The merged file is not encrypted. "
        "Times are exact, and patterns of behaviour may identify a person even without text, so "
        "the data is pseudonymous and not anonymous. Where the researcher keeps it, and for how "
        "long, is outside Berrypick, and belongs in the consent text.",
        "## Consent text",
        study.consent.strip(),
    ]
    return "\n\n".join(lines) + "\n"
