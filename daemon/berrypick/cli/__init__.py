"""The command line. Each public module defines one `command`, imported only when needed."""

import importlib
import io
import pkgutil
import sqlite3
import sys
from typing import Any

import click

from berrypick import __version__
from berrypick.errors import BerrypickError
from berrypick.install.environment import require_supported_sqlite


def _configure_standard_streams() -> None:
    """Use UTF-8 for pipes and files, where Windows defaults to its ANSI code page."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


class _LazyCommandGroup(click.Group):
    def _find_command_modules(self) -> dict[str, str]:
        # A trailing underscore lets a command be named like a keyword.
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return {name.rstrip("_").replace("_", "-"): name for name in names if name[0] != "_"}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._find_command_modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._find_command_modules().get(cmd_name)
        return importlib.import_module(f"{__name__}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        _configure_standard_streams()
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (BerrypickError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except sqlite3.Error as error:
            raise click.ClickException(f"Database: {error}. Try `berrypick doctor`.") from error


@click.group(cls=_LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Adapts search and YouTube pages to why you came, on your own machine."""
    if context.invoked_subcommand not in ("stop", "uninstall"):
        require_supported_sqlite()
