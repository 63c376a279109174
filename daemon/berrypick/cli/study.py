import click

from berrypick.cli import _study_participant, _study_researcher


@click.group(commands=[*_study_researcher.COMMANDS, *_study_participant.COMMANDS])
def command() -> None:
    """Run a study, or take part in one."""
