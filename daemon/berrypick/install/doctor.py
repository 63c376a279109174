"""Checks an installation, and suggests a fix for each problem."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

from berrypick import __version__, daemon_process
from berrypick.config.home import Home
from berrypick.config.sites import load_site_rules
from berrypick.errors import BerrypickError
from berrypick.install.environment import (
    LOCATION_FIX,
    find_location_problem,
    require_unpackaged_python,
)
from berrypick.install.registration import find_working_registrations
from berrypick.install.text_models import is_model_intact
from berrypick.store.database import open_database, open_transaction
from berrypick.store.health import get_site_health
from berrypick.store.read_only import open_read_only, passes_integrity_check
from berrypick.text.model_files import get_model_cache_directory
from berrypick.text.model_health import list_model_problems

_MIN_FREE_BYTES = 100 * 1024 * 1024


class Diagnostic(NamedTuple):
    """The result of one check. `fix` is None if the check passed."""

    text: str
    fix: str | None = None


def _check_consent(home: Home) -> Iterator[Diagnostic]:
    if home.load_settings().consented:
        yield Diagnostic("You have agreed to recording.")
    else:
        yield Diagnostic("Nothing is recorded.", "Run `berrypick setup`.")


def _check_pairing(home: Home) -> Iterator[Diagnostic]:
    require_unpackaged_python()
    if problem := find_location_problem():
        yield Diagnostic(problem, LOCATION_FIX)
    if manifests := find_working_registrations(home):
        yield Diagnostic(f"The native host is registered in {len(manifests)} location(s).")
    else:
        yield Diagnostic(
            "No browser can find this installation.",
            "Run `berrypick setup`; for a Snap or Flatpak browser, `berrypick pair` too.",
        )


def _check_daemon(home: Home) -> Iterator[Diagnostic]:
    endpoint = daemon_process.find_running_daemon(home)
    if endpoint is None:
        if daemon_process.is_daemon_alive(home) and (
            last_endpoint := daemon_process.read_endpoint(home)
        ):
            yield Diagnostic(
                "It does not answer.", f"End process {last_endpoint.pid}; nothing is lost."
            )
        else:
            yield Diagnostic("It is not running. A paired browser starts it when you search.")
        return
    status = daemon_process.send_control_request(endpoint, "status")
    fix = None if status["version"] == __version__ else "Run `berrypick stop`, then `start`."
    yield Diagnostic(f"Version {status['version']} runs, and {__version__} is installed.", fix)
    for client in status["clients"]:
        # An unpacked extension adds a fourth number to the version.
        is_current = client["version"].split(".")[:3] == __version__.split(".")[:3]
        yield Diagnostic(
            f"Connected: {client['agent']}, version {client['version']}.",
            None if is_current else "Update or reload the extension in that browser.",
        )


def _check_sites(home: Home) -> Iterator[Diagnostic]:
    yield Diagnostic(f"The rules of {len(load_site_rules(home))} sites are valid.")
    if home.database_path.exists() and passes_integrity_check(home.database_path):
        with open_read_only(home.database_path) as db:
            for health in get_site_health(db):
                if health.is_broken:
                    yield Diagnostic(
                        f"The latest pages of {health.site} could not be read.",
                        "Upgrade Berrypick, or fix the site's rules as docs/sites.md describes.",
                    )
                elif health.has_stale_rules:
                    yield Diagnostic(
                        f"The rules for {health.site} are stale: its latest pages were read by"
                        " their structure, and so were not reordered.",
                        "Upgrade Berrypick, or fix the site's rules as docs/sites.md describes.",
                    )


def _check_database(home: Home) -> Iterator[Diagnostic]:
    if not home.database_path.exists():
        yield Diagnostic("There is none yet.")
        return
    if (free_bytes := shutil.disk_usage(home.root).free) < _MIN_FREE_BYTES:
        yield Diagnostic(
            f"Only {free_bytes / 1e6:.0f} MB of its disk is free.", "Free some disk space."
        )
    if not passes_integrity_check(home.database_path):
        yield Diagnostic("It is damaged.", "Run `berrypick doctor --salvage`.")
        return
    try:
        with (
            closing(open_database(home.database_path, timeout_seconds=2)) as db,
            open_transaction(db, commit=False),
        ):
            yield Diagnostic(
                f"It is sound, and takes {home.database_path.stat().st_size / 1e6:.1f} MB."
            )
    except sqlite3.OperationalError as error:
        yield Diagnostic(
            f"It cannot be written: {error}.",
            "Let an import finish, or close the program that has it open for writing.",
        )
    for path in sorted(home.backups_directory.glob("damaged-*.db")):
        yield Diagnostic(
            f"A damaged copy was set aside as {path}. Delete it if nothing is missing."
        )


def _check_models(_: Home) -> Iterator[Diagnostic]:
    problems = [Diagnostic(*problem) for problem in list_model_problems(is_model_intact)]
    yield from problems or [Diagnostic(f"Both are intact, in {get_model_cache_directory()}")]


_CHECKS: dict[str, Callable[[Home], Iterator[Diagnostic]]] = {
    "Consent": _check_consent,
    "Pairing": _check_pairing,
    "Daemon": _check_daemon,
    "Models": _check_models,
    "Sites": _check_sites,
    "Database": _check_database,
}


def run_diagnostics(home: Home) -> Iterator[tuple[str, Diagnostic]]:
    """Run every check on `home`, yielding (subject, diagnostic) pairs."""
    for subject, check in _CHECKS.items():
        try:
            yield from ((subject, diagnostic) for diagnostic in check(home))
        except BerrypickError as error:
            yield subject, Diagnostic(str(error), "Fix that, and run this again.")
