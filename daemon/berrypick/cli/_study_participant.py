"""`berrypick study`: the participant's commands, which mirror the dashboard's Study page."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from berrypick import daemon_process
from berrypick.cli._common import confirm_action, escape_control_characters
from berrypick.cli._study_researcher import EXISTING_FILE, NEW_FILE
from berrypick.config.home import Home, write_private_file
from berrypick.errors import BerrypickError
from berrypick.study import enrolment as enrolling
from berrypick.study import study_file
from berrypick.study.enrolment import Enrolment

if TYPE_CHECKING:
    from berrypick.study.review import Review

_REVIEWED_COLUMNS = {
    "notes": ("Note", ["text"]),
    "visits": ("Opened", ["title", "url"]),
    "trail": ("Went on to", ["origin"]),
    "plays": ("Played", ["title", "channel", "category", "url"]),
    "results": ("Listed", ["title", "url", "snippet"]),
}
_yes_option = click.option("--yes", is_flag=True, help="Agree without being asked.")


def _print_escaped(text: str) -> None:
    click.echo("\n".join(map(escape_control_characters, text.strip().splitlines())))


def _require_confirmation(question: str, yes: bool) -> None:
    if not confirm_action(question, yes, "done"):
        raise BerrypickError("Nothing was done.")


def _print_state(enrolment: Enrolment) -> None:
    state = enrolment.get_state(time.time())
    _print_escaped(f"{enrolment.study.title}: {state}. Your pseudonym is {enrolment.pseudonym}.")
    if state not in ("over", "withdrawn"):
        click.echo(f"It ends by {datetime.fromtimestamp(enrolment.end):%Y-%m-%d %H:%M}.")


@click.command("join")
@click.argument("file", type=EXISTING_FILE)
@click.option("--code", default="", help="The participant code that the researcher gave you.")
@_yes_option
def join_study(file: Path, code: str, yes: bool) -> None:
    """Read what a study shares, and consent to it."""
    from berrypick.study.statement import summarize_data_use

    home, study = Home.get_default(), study_file.read_study(file)
    enrolling.validate_can_join(home, study, time.time())
    _print_escaped(f"{study.title}\n\n{study.consent}")
    for heading, sentences in summarize_data_use(study).items():
        click.echo()
        _print_escaped("\n  - ".join([heading, *sentences]))
    click.echo()
    _require_confirmation("Do you consent?", yes)
    enrolment = enrolling.join_study(home, study, code, time.time())
    daemon_process.reload_daemon(home)
    _print_state(enrolment)
    if not home.load_settings().consented:
        click.echo("Berrypick itself is not set up yet. Run `berrypick browse` to begin.")


@click.command("status")
def show_status() -> None:
    """Show the study that you joined, and its state."""
    _print_state(enrolling.load_enrolment(Home.get_default()))


def _create_state_command(
    name: str, transition: Callable[[Enrolment, float], None], description: str
) -> click.Command:
    @click.command(name, help=description)
    def command() -> None:
        home = Home.get_default()
        with enrolling.edit_enrolment(home) as enrolment:
            transition(enrolment, time.time())
        daemon_process.reload_daemon(home)
        _print_state(enrolment)

    return command


def _iterate_review_lines(review: "Review") -> Iterator[str]:
    for page_id, details in review.get_page_details(review.selection.shared_page_ids).items():
        page = review.selection.pages[page_id]
        opened_at = f"{datetime.fromtimestamp(page.at):%Y-%m-%d %H:%M}"
        yield f"{opened_at} {page.site}: {page.query or page.surface}"
        for name, (label, columns) in _REVIEWED_COLUMNS.items():
            for row in details[name]:
                yield f"    {label}: {' · '.join(row[column] for column in columns if row[column])}"
    for answer in review.selection.shared_answers:
        question, text, subject = review.describe_answer(answer)
        yield f"{question} {text}" + (subject and f" (about {subject})")


@click.command("export")
@click.option("--out", required=True, type=NEW_FILE, help="The file to write, and then to send.")
@click.option(
    "--leave-out",
    "texts",
    multiple=True,
    metavar="TEXT",
    help="Leave the searches and answers that mention this out of this bundle and later ones.",
)
@_yes_option
def export_bundle(out: Path, texts: tuple[str, ...], yes: bool) -> None:
    """Review what would be shared, and encrypt it as a bundle."""
    from berrypick.study.export import build_bundle
    from berrypick.study.prompts import find_final_questions
    from berrypick.study.review import Review, leave_out_word, start_review

    home = Home.get_default()
    with enrolling.edit_enrolment(home) as enrolment:
        for text in texts:
            leave_out_word(enrolment, text)
    start_review(home, time.time())
    review = Review(home)
    if not yes:
        for line in _iterate_review_lines(review):
            click.echo(escape_control_characters(line))
    for word in enrolment.left_out_words:
        _print_escaped(f"Left out for “{word}”: {review.selection.count_mentions(word):,}")
    if questions := find_final_questions(home, time.time()):
        click.echo(
            f"Unanswered last questions: {len(questions)}. "
            "They are on the Study page of `berrypick open`."
        )
    _require_confirmation("Seal these for the researcher?", yes)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_private_file(out, build_bundle(home, review.compute_digest(), time.time()))
    _print_escaped(f"Wrote {out}. Send it to: {enrolment.study.contact}")
    if later_items := review.describe_later_items():
        click.echo(f"Recorded since the review began, and not in the bundle: {later_items}.")


@click.command("delete")
@_yes_option
def delete_study(yes: bool) -> None:
    """Leave the study, and delete all that was recorded for it. Your own history stays."""
    home = Home.get_default()
    if not home.study.root.exists():
        raise BerrypickError("You have not joined a study.")
    _require_confirmation("Delete the study's data for good?", yes)
    home.enrolment_file.unlink(missing_ok=True)
    daemon_process.reload_daemon(home)
    enrolling.delete_study_data(home)
    click.echo("The study's data is deleted.")


COMMANDS = (
    join_study,
    show_status,
    _create_state_command(
        "pause", Enrolment.pause, "Record nothing for the study until you resume."
    ),
    _create_state_command("resume", Enrolment.resume, "Resume recording after a pause."),
    _create_state_command(
        "withdraw", Enrolment.withdraw, "Stop permanently. You can still export or delete the data."
    ),
    export_bundle,
    delete_study,
)
