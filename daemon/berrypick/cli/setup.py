"""`berrypick setup`"""

from pathlib import Path

import click

from berrypick import daemon_process
from berrypick.cli._common import confirm_action
from berrypick.cli.model import install_missing_models
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.browsers import BROWSERS, Browser
from berrypick.install.environment import (
    LOCATION_FIX,
    find_location_problem,
    require_unpackaged_python,
)
from berrypick.install.registration import register_native_host, register_with_all_browsers
from berrypick.install.unpack import unpack_extensions
from berrypick.privacy.notice import RECORDED_DATA, RECORDING_LIMITS
from berrypick.text.model_files import TEXT_MODELS, find_model_directory

_CONSENT_NOTICE = """\
Berrypick records, on this machine only:
{recorded_data}

{recording_limits}
Pause it from its toolbar button. Erase anything with `berrypick forget`.
Everything is kept in {home}
"""
_DOWNLOAD_NOTICE = "Set-up downloads {megabytes} MB of text models from Hugging Face, once.\n"


def _ask_consent(home: Home, yes: bool, download_megabytes: int) -> None:
    """Obtain consent to record. Nothing is written or downloaded on refusal."""
    recorded_data = "\n".join(f"  - {item}" for item in RECORDED_DATA)
    click.echo(
        _CONSENT_NOTICE.format(
            recorded_data=recorded_data, recording_limits=RECORDING_LIMITS, home=home.root
        )
    )
    if download_megabytes:
        click.echo(_DOWNLOAD_NOTICE.format(megabytes=download_megabytes))
    if not confirm_action("Start recording?", yes, "set up"):
        raise BerrypickError("Nothing was set up, and nothing is recorded.")
    home.update_settings(consented=True)
    daemon_process.reload_daemon(home)


def prepare_home(home: Home, yes: bool) -> None:
    """Obtain consent unless already given, download missing models, and unpack the extension."""
    require_unpackaged_python()
    if problem := find_location_problem():
        click.echo(f"{problem} {LOCATION_FIX}", err=True)
    missing_models = [model for model in TEXT_MODELS if not find_model_directory(model)]
    if not home.load_settings().consented:
        _ask_consent(home, yes, sum(model.megabytes for model in missing_models))
    if missing_models:
        try:
            install_missing_models()
        except (BerrypickError, OSError) as error:
            click.echo(
                f"{error}\nBerrypick works without the text models, less accurately. "
                "`berrypick model install` tries again."
            )
    unpack_extensions(home)


def register_browsers(home: Home) -> list[Browser]:
    return register_with_all_browsers(home, lambda problem: click.echo(problem, err=True))


@click.command()
@click.option("--yes", is_flag=True, help="Agree to what is recorded, without being asked.")
@click.option(
    "--profile",
    type=click.Path(file_okay=False, path_type=Path),
    help="Register with this Chromium user data directory only.",
)
def command(yes: bool, profile: Path | None) -> None:
    """Ask for consent, download the text models, and let browsers find the daemon."""
    home = Home.get_default()
    prepare_home(home, yes)
    click.echo(f"The extension is in {home.get_extension_path('chromium').parent}")
    if profile:
        register_native_host(home, BROWSERS[0], profile)
        click.echo(f"Registered with {profile}")
        return
    if browsers := register_browsers(home):
        click.echo(f"Registered with {', '.join(browser.name for browser in browsers)}.")
        click.echo(
            "Next: `berrypick browse`, or `berrypick browse --everyday` for your own profile."
        )
    else:
        click.echo("No browser was found. Install one, then run `berrypick browse`.")
