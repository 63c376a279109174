"""`berrypick uninstall`"""

import click

from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.launch import get_profiles_directory
from berrypick.install.removal import delete_data, disconnect_browsers
from berrypick.install.snap import find_snap_directories
from berrypick.text.model_files import get_model_cache_directory


def _confirm_data_deletion(home: Home) -> bool:
    paths = (home.root, get_profiles_directory(home), *find_snap_directories(home))
    directories = " and ".join(str(path) for path in paths if path.exists())
    try:
        return bool(directories) and click.confirm(f"Also delete all your data, in {directories}?")
    except click.Abort as error:
        raise BerrypickError("Nothing was removed. Add --keep-data or --delete-data.") from error


@click.command()
@click.option(
    "--delete-data/--keep-data",
    "delete",
    default=None,
    help="What becomes of your history and of the profiles that `browse` made. Asked if not given.",
)
def command(delete: bool | None) -> None:
    """Stop the daemon, and remove what set-up put on this machine."""
    home = Home.get_default()
    if delete is None:
        delete = _confirm_data_deletion(home)
    disconnect_browsers(home)
    if delete:
        remaining_names = delete_data(home)
        click.echo("Your data is deleted.")
        if remaining_names:
            click.echo(f"Left in {home.root}, as not Berrypick's: {', '.join(remaining_names)}")
    elif home.root.exists():
        click.echo(f"Your data is kept in {home.root}")
    if (cache_directory := get_model_cache_directory()).exists():
        click.echo(f"The text models hold no personal data. You may delete {cache_directory}")
    click.echo("Now remove the extension from any browser that you added it to,")
    click.echo("and the program with the tool that installed it, as in `pip uninstall berrypick`.")
