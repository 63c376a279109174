"""A page object for a tab of the simulated YouTube."""

import json

from tests.browser.views import retry_on_browser_error
from tests.browser.youtube.simulator import ORIGIN
from tests.support import wait_until

PAGE = "ytd-page-manager > [role=main]"
VIDEO = "document.querySelector('#movie_player video')"
_CARDS = "yt-lockup-view-model:not(:has(yt-collection-thumbnail-view-model)), ytd-video-renderer"
_OTHERS = ":is(ytd-ad-slot-renderer, ytd-watch-metadata, [hidden])"
SHELVES = """[...document.querySelectorAll("ytd-app div[style*=container-type]")]
    .filter((shelf) => shelf.checkVisibility()).length"""
# The titles in visual order, or null while any is hidden.
RENDERED_TITLES = f"""(() => {{
    const titles = [...document.querySelectorAll(":is({_CARDS}) h3:not({_OTHERS} *)")];
    if (!titles.every((title) => title.checkVisibility({{visibilityProperty: true}}))) return null;
    return titles.map((title) => [title.getBoundingClientRect(), title.textContent.trim()])
        .sort(([a], [b]) => a.top - b.top || a.left - b.left).map(([, text]) => text);
}})()"""
# The titles in visual order, without the hidden ones.
VISIBLE_TITLES = f"""[...document.querySelectorAll(":is({_CARDS}) h3:not({_OTHERS} *)")]
    .filter((title) => title.checkVisibility({{visibilityProperty: true}}))
    .map((title) => [title.getBoundingClientRect(), title.textContent.trim()])
    .sort(([a], [b]) => a.top - b.top || a.left - b.left).map(([, text]) => text)"""


class YouTubeTab:
    def __init__(self, harness, path="/"):
        self.harness = harness
        self.page_count = self._count_pages()
        self.tab = harness.open_tab(ORIGIN + path, wait=False)
        self._wait_for_page()

    def _count_pages(self):
        return len(self.harness.query_database("select id from pages"))

    def _wait_for_page(self):
        """Wait until the next page has stored its `shown` event."""
        self.page_count += 1
        pages = self.harness.wait_for_rows(
            "select * from pages order by opened_at", count=self.page_count
        )
        self.page = pages[-1]["id"]
        self.wait_for_events("shown")
        return self

    def navigate_to(self, path):
        self.tab.evaluate_js(f"navigateTo({json.dumps(path)})")
        return self._wait_for_page()

    def navigate_by_script(self, script):
        self.tab.evaluate_js(script)
        return self._wait_for_page()

    def submit_search(self, query):
        self.tab.evaluate_js(f"document.querySelector('input').value = {json.dumps(query)}")
        return self.navigate_by_script("document.querySelector('form').requestSubmit()")

    def open_clip(self, clip):
        self.tab.click(f"{PAGE} h3 a[href*='{clip.id}']")
        return self._wait_for_page()

    def watch_clip(self, clip):
        """Open `clip` and play it at 16x until it counts as watched."""
        self.open_clip(clip)
        self.tab.wait_until(f"{VIDEO}.currentTime > 0 && ({VIDEO}.playbackRate = 16)")
        # Well past the threshold: at 16x, one late progress event loses seconds of playback.
        self.tab.wait_until(f"{VIDEO}.currentTime > {min(42, clip.duration * 0.7)}")
        self.tab.evaluate_js(f"{VIDEO}.pause()")
        self.harness.wait_for_rows("select 1 from plays where page_id = ? and watched", self.page)
        return self

    def _find_frame_with(self, selector):
        script = f"document.querySelector('{selector}') !== null"
        return retry_on_browser_error(
            lambda: next((f for f in self.tab.list_frames() if f.evaluate_js(script)), None)
        )

    @property
    def control(self):
        return self._find_frame_with("#toggle")

    def open_menu(self, card_selector):
        """Point at the card, click the button on its thumbnail, and return the menu's frame."""
        self.control.wait_until("document.querySelector('#toggle') !== null")
        self.tab.click(f"{card_selector} yt-content-metadata-view-model > :last-child")
        box = self.tab.evaluate_js(
            f"document.querySelector('{card_selector}').getBoundingClientRect()"
        )
        self.tab._click_at(round(box["x"]) + 18, round(box["y"]) + 18, "left", None)
        return self._find_frame_with("main > .menu h3")

    def click_in_control(self, selector):
        control = self.tab.find_frame("/frame.html")
        control.wait_until("document.querySelector('#toggle') !== null")
        control.evaluate_js("document.querySelector('#toggle[aria-expanded=false]')?.click()")
        control.evaluate_js(f"document.querySelector('{selector}').click()")
        control.evaluate_js("document.querySelector('#toggle').click()")

    def wait_for_fetch(self, clip):
        cache = self.harness.home.models_directory / "youtube.json"
        wait_until(lambda: cache.exists() and clip.id in cache.read_text())

    def wait_for_events(self, event_type, count=1):
        query = "select body from events where page_id = ? and type = ? order by id"
        return [
            json.loads(row["body"])
            for row in self.harness.wait_for_rows(query, self.page, event_type, count=count)
        ]

    @property
    def intent(self):
        return self.wait_for_events("advice")[-1]["intent"]

    def accept_late_advice(self):
        shown = self.wait_for_events("shown")
        if shown[-1]["outcome"] == "offered":
            self.click_in_control("#reorder, #order:not(:has(+ #reorder))")
            self.wait_for_events("shown", count=len(shown) + 1)

    @property
    def titles(self):
        """The rendered titles, after accepting any advice that arrived late."""
        self.accept_late_advice()
        return self.tab.wait_until(RENDERED_TITLES)

    @property
    def shelf(self):
        return self.tab.find_frame("/videos.html")

    @property
    def additions(self):
        """The recommended titles. If they arrived late, confirming the verdict shows them."""
        if not self.tab.evaluate_js(SHELVES):
            self.click_in_control(f"#{self.intent}")
        return self.shelf.wait_until(
            "document.querySelector('main > *')"
            " && [[...document.querySelectorAll('h3')].map((title) => title.textContent)]"
        )[0]
