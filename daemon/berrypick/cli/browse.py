"""`berrypick browse`"""

import webbrowser
from collections.abc import Callable, Mapping
from pathlib import Path
from subprocess import DEVNULL, Popen

import click

from berrypick import client, daemon_process
from berrypick.cli.setup import prepare_home, register_browsers
from berrypick.config.home import Home
from berrypick.errors import BerrypickError
from berrypick.install.browsers import BROWSERS, Browser
from berrypick.install.guide import show_install_guide
from berrypick.install.launch import BrowserLaunch
from berrypick.install.manifest import FAMILIES, BrowserFamily
from berrypick.install.snap import copy_extension_to_snap, find_snap_name
from berrypick.protocol.requests import GetDashboardLink


def _report_progress(message: str) -> None:
    click.echo(message, err=True)


def _find_browsers(browser_id: str | None) -> list[tuple[Browser, str]]:
    """Return the installed browsers that match `browser_id`, with their executables, best first."""
    candidates = [browser for browser in BROWSERS if browser_id in (None, browser.id)]
    found = [(browser, path) for browser in candidates if (path := browser.find_executable())]
    if not found:
        names = ", ".join(browser.name for browser in candidates)
        raise BerrypickError(
            f"No browser was found (looked for {names}). Install one, and run this again."
        )
    # Of the Snaps, only Firefox can reach the native host. The others need a pairing code.
    return sorted(
        found, key=lambda pair: pair[0].family != "firefox" and bool(find_snap_name(pair[1]))
    )


def _create_welcome_link(home: Home) -> str:
    with client.connect(home) as daemon:
        return str(daemon.send_request(GetDashboardLink(welcome=True)))


def _print_pairing_code(home: Home, browser: Browser) -> None:
    pairing = daemon_process.send_control_request(daemon_process.start_daemon(home), "pair")
    _report_progress(
        f"{browser.name} is a Snap, which may be unable to start Berrypick. If Berrypick's toolbar "
        f"popup asks for a code, type {pairing['code']} within {pairing['minutes']} minutes "
        "(`berrypick pair` prints another), and run `berrypick autostart on`."
    )


def _guide_manual_install(
    home: Home,
    extension_paths: Mapping[BrowserFamily, Path],
    open_page: Callable[[str], object],
    check_browser: Callable[[], object] = lambda: None,
) -> None:
    def show_guide(url: str) -> None:
        click.echo(f"One step is left, in the browser. This page shows it: {url}")
        _report_progress("Waiting until that is done. Ctrl-C cancels.")
        open_page(url)

    if not show_install_guide(home, extension_paths, show_guide, check_browser):
        raise BerrypickError("The extension was not added. Run this again when you are ready.")


def _get_extension_paths(home: Home) -> dict[BrowserFamily, Path]:
    return {family: home.get_extension_path(family) for family in FAMILIES}


def _add_to_everyday_profile(
    home: Home, browsers: list[tuple[Browser, str]], use_default_browser: bool, show_welcome: bool
) -> None:
    register_browsers(home)
    extension_paths = _get_extension_paths(home)
    snaps = [(browser, name) for browser, path in browsers if (name := find_snap_name(path))]
    for browser, snap_name in snaps:
        extension_paths[browser.family] = copy_extension_to_snap(home, browser.family, snap_name)
    if snaps:
        _print_pairing_code(home, snaps[0][0])
    browser, executable = browsers[0]
    processes: list[Popen[bytes]] = []

    def open_page(url: str) -> None:
        if not use_default_browser:
            processes.append(
                Popen([executable, url], stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
            )
        elif not webbrowser.open(url):
            _report_progress("No default browser is set. Open that address yourself.")

    def check_browser() -> None:
        # Exit code 0 is ambiguous here: a running browser may have taken the URL.
        if processes and (exit_code := processes[0].poll()):
            raise BerrypickError(f"{browser.name} exited with code {exit_code}.")

    _guide_manual_install(home, extension_paths, open_page, check_browser)
    if show_welcome:
        open_page(_create_welcome_link(home))


def _open_dedicated_profile(
    home: Home, browser: Browser, executable: str, show_welcome: bool
) -> None:
    _report_progress(f"Starting {browser.name}...")
    launch = BrowserLaunch(home, browser, executable, _report_progress)
    if launch.snap_name:
        _print_pairing_code(home, browser)
    if not launch.needs_manual_install():
        if launch.start(*([_create_welcome_link(home)] if show_welcome else [])):
            return
        show_welcome = False
    extension_paths = _get_extension_paths(home) | {browser.family: launch.extension_path}
    _guide_manual_install(home, extension_paths, launch.start_process, launch.require_running)
    if show_welcome:
        launch.start_process(_create_welcome_link(home))


@click.command()
@click.option(
    "--browser",
    "browser_id",
    type=click.Choice([browser.id for browser in BROWSERS], case_sensitive=False),
    help="Which browser. By default the first that is found, in this order.",
)
@click.option("--everyday", is_flag=True, help="Add the extension to your usual profile instead.")
@click.option("--yes", is_flag=True, help="Agree to what is recorded, without being asked.")
def command(browser_id: str | None, everyday: bool, yes: bool) -> None:
    """Set up if need be, start the daemon, and open a browser with the extension."""
    home = Home.get_default()
    browsers = _find_browsers(browser_id)
    prepare_home(home, yes)
    if not daemon_process.find_running_daemon(home):
        _report_progress("Starting the daemon...")
        daemon_process.start_daemon(home)
    welcome_marker = home.get_extension_path("welcomed")
    show_welcome = not welcome_marker.exists()
    if everyday:
        _add_to_everyday_profile(home, browsers, browser_id is None, show_welcome)
    else:
        _open_dedicated_profile(home, *browsers[0], show_welcome)
    click.echo("Berrypick is ready. Search as you always do.")
    if show_welcome:
        # Each link is single-use, and the browser has used its own.
        click.echo(f"The welcome page imports your history: {_create_welcome_link(home)}")
        welcome_marker.touch()
