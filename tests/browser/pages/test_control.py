"""The control, a result's menu, and their isolation from the page."""

import json

from tests.browser.pages.pages import (
    build_card,
    build_page,
    chromium_only,
    click_in_frame,
    find_control,
    get_google_url,
    wait_for_reordering,
    wait_for_results,
    wait_for_titles,
)
from tests.browser.views import retry_on_browser_error
from tests.support import wait_until

BREAD = (
    build_card("Flour", snippet="Choosing rye flour and wheat flour for sourdough bread."),
    build_card("Ovens", snippet="Baking sourdough bread in ovens with steam, for a crisp crust."),
    build_card("Shaping", snippet="Shaping sourdough bread, with steam and a crisp crust."),
    build_card("Starter", snippet="Feeding a starter: hydration, wild yeast and rye flour."),
)


def capture_download(view, selector):
    """Click `selector` in `view`, and return the text of the blob that it would download."""
    view.evaluate_js("""void (URL.createObjectURL = (blob) => {
        blob.text().then((text) => { self.saved = text; });
        return "#";
    })""")
    view.evaluate_js("void (HTMLAnchorElement.prototype.click = () => {})")
    click_in_frame(view, selector)
    return view.wait_until("self.saved")


def test_a_correction_opens_the_panel_whose_queries_search_this_site(harness):
    related = '<a class="ngTNl" href="/search?q=sourdough+bread+crust">sourdough bread crust</a>'
    harness.web.add_route("https://www.google.com/search", build_page(*BREAD, below=related))
    tab = harness.open_tab(get_google_url("sourdough bread"))
    frame = find_control(tab)
    click_in_frame(frame, "#toggle")
    click_in_frame(frame, "#exploratory")
    frame.wait_until("document.body.innerText.includes('As you said')")
    intent = "select intent from pages where query = 'sourdough bread'"
    wait_until(lambda: harness.query_database(intent) == [{"intent": "exploratory"}])
    frame.wait_until("document.querySelector('.trail')?.innerText.includes('sourdough bread')")

    for selector in ("#results", "#result-2", "#keep-2"):
        click_in_frame(frame, selector)
    frame.wait_until("document.body.innerText.includes('Kept')")
    harness.wait_for_rows("select 1 from events where type = 'keep'")
    assert "https://ovens.example/" in capture_download(frame, "#markdown")

    suggestion = "[aria-label='Search next'] a"
    query = frame.get_text(suggestion)
    assert query == "sourdough bread crust"
    click_in_frame(frame, suggestion)
    assert harness.wait_for_rows("select site from pages where query = ?", query) == [
        {"site": "google"}
    ]


def test_a_result_opened_in_this_exploration_is_marked(harness):
    harness.web.add_route("https://volcano.example/", "Volcano")
    tab = harness.open_tab(
        get_google_url("how volcanoes form"), build_page(build_card("Volcano"), build_card("Magma"))
    )
    frame = find_control(tab)
    tab.click("#Volcano", "middle")
    harness.wait_for_rows("select url from visits where url like '%volcano%'")
    click_in_frame(frame, "#toggle")
    click_in_frame(frame, "#exploratory")
    marked = "[...document.querySelectorAll('#rso [style*=shadow] h3')].map((h) => h.innerText)"
    tab.wait_until(f"String({marked}) == 'Volcano'")


def test_a_note_reorders_at_once_and_lasts_for_the_task(harness):
    tab = harness.open_tab(get_google_url("home baking"), build_page(*BREAD))
    frame = find_control(tab)
    click_in_frame(frame, "#toggle")
    click_in_frame(frame, "#note-what")
    frame.type_text("wild yeast")
    click_in_frame(frame, "#note-parts")
    click_in_frame(frame, "#note-keywords")
    frame.type_text("starter")
    assert tab.evaluate_js("getTitles()[0]") == "Flour"
    frame.press_keys("Enter")
    tab.wait_until("getTitles()[0] === 'Starter'")
    tab.reload()
    frame = find_control(tab)
    click_in_frame(frame, "#toggle")
    values = "[...document.querySelectorAll('[type=text]')].map((input) => input.value)"
    frame.wait_until(f"String({values}) == 'wild yeast,,,,starter'")


def test_a_site_is_hidden_from_the_button_beside_its_result(harness):
    tab = harness.open_tab(
        get_google_url("hiding"),
        build_page(build_card("Spam", snippet="Buy now"), build_card("Alpha")),
    )
    control_frame = find_control(tab)
    tab.click(".VwiC3b")
    x, y = tab.evaluate_js(
        "(({right, top}) => [right, top])(document.querySelector('.g').getBoundingClientRect())"
    )
    tab._click_at(round(x) + 18, round(y) + 12, "left", None)
    is_menu = "!!document.querySelector('main > .menu')"
    menu = retry_on_browser_error(
        lambda: next((frame for frame in tab.list_frames() if frame.evaluate_js(is_menu)), None)
    )
    click_in_frame(menu, "#hide-1")
    wait_for_titles(tab, ["Alpha"])
    control_frame.wait_until("document.body.innerText.includes('1 hidden')")
    click_in_frame(menu, "#hide-1")
    wait_for_titles(tab, ["Spam", "Alpha"])


@chromium_only
def test_a_button_held_down_is_not_redrawn_from_under_the_click(harness):
    tab = harness.open_tab(get_google_url("slow finger"), build_page())
    frame = wait_for_reordering(tab)
    frame.evaluate_js("""void (self.held = document.getElementById("order"),
        held.dispatchEvent(new PointerEvent("pointerdown", {bubbles: true})),
        chrome.runtime.onMessage.addListener((message) => {
            self.isNotified ||= message.kind === "to-frame";
        }))""")
    tab.evaluate_js(
        "void (document.body.style.cssText = 'background: black; color: white; margin: 0')"
    )
    frame.wait_until("self.isNotified")
    assert frame.evaluate_js("held.isConnected")
    frame.evaluate_js("void dispatchEvent(new PointerEvent('pointerup'))")
    frame.wait_until("document.documentElement.style.colorScheme === 'dark'")


@chromium_only
def test_the_keyboard_opens_and_closes_the_control(harness):
    tab = harness.open_tab(get_google_url("keyboard"), build_page())
    frame = wait_for_reordering(tab)
    tab.evaluate_js("document.activeElement.blur()")
    tab.send_command("Input.dispatchKeyEvent", type="keyDown", key="K", code="KeyK", modifiers=9)
    frame.wait_until("document.activeElement.ariaExpanded == 'true' && document.hasFocus()")
    assert "You pinned this site." in frame.get_text()
    frame.press_keys("Tab", "Enter")
    frame.wait_until("document.activeElement.innerText == 'Reorder again'")
    frame.press_keys("Escape")
    frame.wait_until("!document.getElementById('sheet')")


def test_the_site_can_read_nothing_that_we_add(harness):
    spy = """<script>
        self.observed = [];
        addEventListener("message", ({data}) => observed.push(data));
        new MutationObserver((records) => observed.push(...records.flatMap(({addedNodes}) =>
          [...addedNodes].map((node) => node.outerHTML))))
          .observe(document, {childList: true, subtree: true});
    </script>"""
    tab = harness.open_tab(get_google_url("private"), build_page(above=spy))
    frame = wait_for_reordering(tab)
    click_in_frame(frame, "#toggle")
    frame.wait_until("document.body.innerText.includes('You pinned this site')")
    # In Firefox, `find` throws at any cross-origin frame, regardless of its contents.
    find = """(text) => {
        getSelection().empty();
        try { return find(text, false, false, true, false, true); } catch ({name}) { return name; }
    }"""
    page_text_match, absent, *added_text_matches = tab.evaluate_js(
        f"['Gamma', 'Nowhere', 'You pinned', 'Original'].map({find})"
    )
    assert page_text_match is True
    assert absent in (False, "SecurityError")
    assert added_text_matches == [absent, absent]
    visible = tab.evaluate_js("""JSON.stringify([observed.slice(1), document.body.innerText,
        length, document.documentElement.lastChild.outerHTML, performance.getEntries(),
        {...localStorage}, {...sessionStorage}, document.cookie, history.state, name])""")
    assert "You pinned" not in visible
    assert frame.evaluate_js("location.hash")[1:] not in visible

    frame_url = harness.evaluate_in_background("chrome.runtime.getURL('ui/frame/frame.html')")
    copy = json.dumps(f"<iframe src='{frame_url}#guess'></iframe>")
    tab.evaluate_js(f"document.querySelector('footer').innerHTML = {copy}")
    embedded = tab.find_frame("#guess")
    click_in_frame(frame, "#order")
    frame.wait_until("document.getElementById('order').innerText == 'Reorder again'")
    assert embedded.get_text("main") == ""


def test_the_control_is_collapsed_dark_and_avoids_a_fixed_button(harness):
    dark_page_html = """<style>body { background: #111; color: #eee }</style>
        <button style="position: fixed; right: 10px; bottom: 10px; height: 50px">Help</button>"""
    tab = harness.open_tab(
        get_google_url("facebook login"),
        build_page(build_card("Alpha"), build_card("Beta"), above=dark_page_html),
    )
    frame = find_control(tab)
    assert frame.evaluate_js("[document.documentElement.style.colorScheme, innerWidth]") == [
        "dark",
        32,
    ]
    at = "document.elementFromPoint(document.documentElement.clientWidth - 30, innerHeight - {})"
    tab.wait_until(f"{at.format(84)} == document.documentElement.lastChild")
    assert tab.evaluate_js(f"{at.format(30)}.innerText") == "Help"


@chromium_only
def test_an_unreadable_page_says_so_and_saves_a_scrubbed_copy(harness, tmp_path):
    html = """<header>Ann Smith</header><script>self.token = "hunter2"</script>
        <input type="hidden" value="hunter2"><main data-session="hunter2-hunter2-hunter2-hunter2">
        <a class="new" href="https://a.example/?sid=hunter2c5b4a39281706&x=hunter2">A result</a>
        ann@mail.example"""
    tab = harness.open_tab(get_google_url("redesigned"), html)
    frame = find_control(tab)
    assert "read this page" in frame.get_text()
    assert harness.wait_for_rows("select status from pages where query = 'redesigned'") == [
        {"status": "unreadable"}
    ]
    harness.browser.send_command(
        "Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path)
    )
    click_in_frame(frame, "#toggle")
    click_in_frame(frame, "#save-copy")
    copy = wait_until(lambda: next(tmp_path.glob("*.html"), None)).read_text(encoding="utf-8")
    assert '<a class="new" href="https://a.example/?x=">A result</a>' in copy
    assert not any(private in copy for private in ("hunter2", "Ann", "ann@"))

    tab.evaluate_js(f"document.body.innerHTML = {json.dumps('<div id=rso>' + build_card('Alpha'))}")
    assert wait_for_results(harness, "redesigned")[0]["title"] == "Alpha"
    frame.wait_until("!document.body.innerText.includes('read this page')")
