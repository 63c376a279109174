"""`berrypick browse`, from an installation outside the checkout."""

import os
import shlex
import shutil
import signal
import site as python_site
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from berrypick.durations import DAY
from berrypick.install.launch import get_profiles_directory
from tests.browser.firefox import Firefox
from tests.browser.harness import BrowserHarness
from tests.browser.pages.pages import build_card, build_page, get_google_url
from tests.support import ROOT

QUERY = "bleed radiator valve"
FIX_URL, FIX_TITLE = "https://fix.example/", "Bleed a radiator valve and refill"
SOURCES = ["pyproject.toml", "README.md", "LICENSE", "daemon", "extension", "packaging", "shared"]


def run_command(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def install_package(directory, source_type):
    """Install the package in `directory` from a "wheel" or "git" `source_type`.

    Dependencies come from the current environment through a .pth file, which saves minutes.
    """
    source, uv = directory / "source", [sys.executable, "-m", "uv"]
    source.mkdir()
    run_command("cp", "-r", *(path for name in SOURCES if (path := ROOT / name).exists()), source)
    run_command(*uv, "venv", "--python", sys.executable, directory / "venv")
    [packages] = directory.glob("venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(python_site.getsitepackages()))
    python = ["--python", directory / "venv/bin/python"]
    if source_type == "wheel":
        run_command(*uv, "build", "--wheel", *python, "--out-dir", directory, source)
        [requirement] = directory.glob("*.whl")
    else:
        git_identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*git_identity, "commit", "-m", "All"]):
            run_command("git", *step, cwd=source)
        requirement = f"git+{source.as_uri()}"
    run_command(*uv, "pip", "install", "--no-deps", *python, requirement)
    shutil.rmtree(source)
    assert (packages / "berrypick/bundled/extension/background/main.js").exists()
    return [directory / "venv/bin/berrypick"]


@pytest.fixture(scope="module")
def everyday_profile(tmp_path_factory):
    """A Chromium user data directory, in which one search led to `FIX_URL`."""
    with closing(BrowserHarness("chromium", tmp_path_factory.mktemp("everyday"))) as harness:
        harness.extension = ""
        harness.start_browser(connected=False)
        harness.web.add_route(FIX_URL, f"<!doctype html><title>{FIX_TITLE}</title>Open the valve.")
        tab = harness.open_tab(get_google_url(QUERY), f'<a href="{FIX_URL}">Result</a>')
        tab.click("a")
        tab.wait_until(f"document.title === '{FIX_TITLE}'")
        harness.quit_browser()
    # Makes the search six days old, so that the next one starts a new task.
    with closing(sqlite3.connect(harness.profile / "Default/History")) as db, db:
        db.execute(
            "update visits set visit_time = visit_time - ?, visit_duration = 60e6", (6e6 * DAY,)
        )
    return harness.profile


@pytest.fixture
def installed_harness(make_harness, browser_name, tmp_path):
    """A harness whose browser `browse` launches, through a wrapper with the driver's flags."""
    harness = make_harness(
        command=install_package(tmp_path, "wheel" if browser_name == "chromium" else "git")
    )
    harness.profile = get_profiles_directory(harness.home) / browser_name
    pids, wrapper = tmp_path / "pids", tmp_path / "bin" / browser_name
    pids.touch()
    wrapper.parent.mkdir()
    harness.env["PATH"] = f"{wrapper.parent}:{harness.env['PATH']}"
    browse_flags = ("--user-data-dir", "--load-extension", "about:", "--profile", "--no-remote")

    def launch_through_browse(program, *arguments):
        flags = [a for a in arguments if a != harness.profile and not a.startswith(browse_flags)]
        command = shlex.join([shutil.which(program), *flags])
        wrapper.write_text(f'#!/bin/sh\necho $$ >> {pids}\nexec {command} "$@"\n')
        wrapper.chmod(0o755)
        assert "is ready" in harness.run_cli("browse", "--yes", "--browser", browser_name)

    harness._launch_process = launch_through_browse
    yield harness
    for pid in pids.read_text().split():
        with suppress(ProcessLookupError):
            os.killpg(int(pid), signal.SIGKILL)


def test_browse_leads_from_an_empty_home_to_a_history_card(
    installed_harness, everyday_profile, monkeypatch
):
    harness, send_command = installed_harness, Firefox.send_command
    # `browse` has to install the extension, so the driver must not.
    monkeypatch.setattr(
        Firefox,
        "send_command",
        lambda self, name, **params: (
            None if name == "Addon:Install" else send_command(self, name, **params)
        ),
    )
    profile = harness.directory / "user/.config/chromium/Default"
    profile.mkdir(parents=True)
    shutil.copy(everyday_profile / "Default/History", profile)
    assert not harness.home.root.exists()
    harness.start_browser()

    tab = harness.find_tab("http://127.0.0.1:")
    tab.wait_until("document.querySelector('form[action=import-browsers]') !== null")
    tab.click("form[action=import-browsers] button")
    tab.wait_until("document.querySelector('#job[data-state=done]') !== null", 60)
    assert "Added 1 opened result, 1 search." in tab.get_text("#job")
    tab.click("#text")
    tab.type_text("radiater")
    tab.press_keys("Enter")
    tab.wait_until(f"document.querySelector('.found')?.innerText.includes('{FIX_TITLE}')")

    harness.web.add_route(get_google_url(QUERY), build_page(build_card("A"), build_card("B")))
    tab.enter_url(get_google_url(QUERY))
    card = tab.find_frame("history-card")
    card.wait_until(f"document.body.innerText.includes('{FIX_TITLE}')")
    harness.wait_for_rows("select 1 from events where type = 'history_shown'")


def test_the_install_guide_detects_pairing(make_harness):
    harness = make_harness().run_setup()
    harness.env["BROWSER"] = "true"
    command = [*harness.command, "browse", "--everyday"]
    with subprocess.Popen(command, env=harness.env, stdout=subprocess.PIPE, text=True) as browse:
        try:
            url = browse.stdout.readline().split()[-1]
            harness.remove_native_host()
            harness.start_browser(connected=False)
            page = harness.open_tab(url)
            assert page.get_text("#path").startswith(str(harness.extension))
            assert "is ready" not in page.get_text()
            harness.run_setup()
            harness.open_extension_page("ui/popup/popup.html").evaluate_js(
                "chrome.runtime.sendMessage({kind: 'pair'})"
            )
            page.activate()
            page.wait_until("document.body.innerText.includes('is ready')")
            assert browse.wait(20) == 0
        finally:
            browse.kill()
