"""Tests of the harness itself."""

import json

from tests.browser.web import HttpResponse

PAGE = """<!doctype html><body style="height: 3000px"><input><a href="/next">next</a>
<script>addEventListener("click", (event) => { window.trusted = event.isTrusted; });</script>"""


def test_input_is_real_and_only_served_hosts_answer(harness, tmp_path):
    harness.web.add_route("https://test.example/next", "next")
    harness.web.add_route(
        "https://api.example/", HttpResponse("1", headers={"Access-Control-Allow-Origin": "*"})
    )
    tab = harness.open_tab("https://test.example/", PAGE)
    tab.click("input")
    tab.type_text("Ab c")
    assert tab.evaluate_js("[window.trusted, document.querySelector('input').value]") == [
        True,
        "Ab c",
    ]
    assert tab.evaluate_js("(await fetch('https://api.example/')).json()") == 1
    assert tab.evaluate_js("fetch('https://other.example/', {mode: 'no-cors'}).catch(() => 0)") == 0
    tab.scroll_by(500)
    tab.save_screenshot(tmp_path / "page.png")
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")
    tab.press_keys("Tab", "Enter")
    tab.wait_for_url("https://test.example/next")
    tab.go_back()
    assert tab.url == "https://test.example/"


def test_our_frames_are_reached_inside_a_closed_shadow_root(harness):
    (harness.extension / "ui/frame").mkdir(exist_ok=True)
    (harness.extension / "ui/frame" / "test.html").write_text("<input type=checkbox>")
    tab = harness.open_tab("https://www.bing.com/", "<div style='margin: 200px'></div>")
    frame_url = harness.evaluate_in_background("chrome.runtime.getURL('ui/frame/test.html')")
    markup = json.dumps(f"<iframe src='{frame_url}'></iframe>")
    tab.evaluate_js(
        f"document.querySelector('div').attachShadow({{mode: 'closed'}}).innerHTML = {markup}"
    )
    frame = tab.find_frame("test.html")
    frame.click("input")
    frame.wait_until("document.querySelector('input').checked")
    frame.press_keys(" ")
    frame.wait_until("!document.querySelector('input').checked")
    assert frame.evaluate_js("chrome.runtime.sendMessage({kind: 'status'})")["connected"]


def test_stop_worker_resets_worker_state(harness):
    harness.evaluate_in_background("self.mark = 1")
    assert harness.evaluate_in_background("self.mark") == 1
    harness.stop_worker()
    assert harness.evaluate_in_background("self.mark") is None
