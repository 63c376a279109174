from tests.browser.pages.pages import build_card, build_page, get_google_url, wait_for_results
from tests.browser.youtube.visitor import ORIGIN, PAGE
from tests.dashboard.http_client import get_login_url
from tests.support import wait_until


def submit_excluded_sites(tab, text):
    tab.evaluate_js(f"document.querySelector('[name=hosts]').value = {text!r}")
    tab.click("form[action=exclude] button")


def test_a_site_id_excluded_in_a_stale_settings_page_stops_capture(harness, youtube):
    tab = harness.open_tab(get_login_url(harness.home))
    tab.wait_until("document.querySelector('a[href$=settings]')?.href")
    tab.click("a[href$=settings]")
    tab.wait_until("!!document.querySelector('[name=hosts]')")
    harness.change_settings(excluded_words=["mole"])
    submit_excluded_sites(tab, "my bank")
    tab.wait_until('document.body.innerText.includes("is not a site\'s name")')
    submit_excluded_sites(tab, "youtube")
    try:
        stored = "chrome.storage.local.get('settings')"
        wait_until(
            lambda: (
                harness.evaluate_in_background(stored)["settings"]["excluded_hosts"] == ["youtube"]
            )
        )
        assert harness.home.load_settings().excluded_words == ("mole",)

        harness.open_tab(ORIGIN + "/", wait=False).wait_until(
            f'!!document.querySelector("{PAGE} h3 a")'
        )
        excluded = build_card("Video", f"{ORIGIN}/watch?v=a"), build_card("Moles")
        harness.open_tab(
            get_google_url("chemistry"), build_page(*excluded, build_card("Molecules"))
        )
        assert [row["title"] for row in wait_for_results(harness, "chemistry")] == ["Molecules"]
        assert harness.query_database("select site from pages") == [{"site": "google"}]
    finally:
        harness.change_settings(excluded_hosts=[])
