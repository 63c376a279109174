"""A whole study, with one participant in each browser."""

import json
import re
import time

from berrypick.client import connect
from berrypick.durations import DAY
from berrypick.protocol.requests import GetDashboardLink
from berrypick.store.read_only import open_snapshot
from tests.browser.harness import BrowserHarness
from tests.browser.searching import SearchTab, build_results_page, get_link_selector, get_result_url
from tests.browser.web import HttpResponse
from tests.browser.youtube.simulator import ORIGIN, YouTubeSimulator
from tests.study.participants import StudyFixture
from tests.support import query_database, run_cli, wait_until
from tests.youtube.catalogue import BAIT, CHESS

TASKS = """
[[tasks]]
id = "moss"
prompt = "Find out how moss spreads."
intent = "exploratory"
minutes = 10

[[questions]]
id = "need"
kind = "need"
when = "before"
"""


def click_in_prompt(tab, expected, button):
    card = tab.find_frame("/ui/frame/study")
    card.wait_until(f"document.body.innerText.includes({json.dumps(expected)})")
    # The frame is resized after it renders, and its buttons move until then.
    card.wait_until("Math.abs(innerHeight - document.querySelector('main').offsetHeight) <= 1")
    card.click(button)
    return card


def open_study_page(harness):
    with connect(harness.home) as daemon:
        return harness.open_tab(daemon.send_request(GetDashboardLink(study=True)))


def join_study(harness, file, code):
    tab = open_study_page(harness)
    tab.evaluate_js(f"""(() => {{
        const chosen = new DataTransfer();
        chosen.items.add(new File([{json.dumps(file.read_text())}], "study.toml"));
        document.querySelector("[type=file]").files = chosen.files;
    }})()""")
    tab.click("button.primary")
    tab.click("[name=code]")
    tab.type_text(code)
    tab.click("[name=agree]")
    tab.click("button.primary")
    tab.wait_until("document.body.innerText.includes('You are taking part')")
    tab.close()


def complete_task(harness, number):
    tab = SearchTab(harness, f"outside {number}").tab
    click_in_prompt(tab, "What do you need?", "#what").type_text("spores")
    click_in_prompt(tab, "What do you need?", "#send")
    click_in_prompt(tab, f"Task {number} of 2", "#begin").wait_until(
        "!!document.querySelector('time')"
    )
    assert not tab.evaluate_js("window.find('moss spreads')")
    search = SearchTab(harness, "moss spores")
    search.open_result(3)
    harness.wait_for_rows("select 1 from visits where url = ?", get_result_url(3), count=number)
    search.tab.go_back()
    click_in_prompt(search.tab, "moss spreads", "#work")
    click_in_prompt(search.tab, "Why were you searching?", "#choice-2")
    click_in_prompt(search.tab, "How satisfied", "#choice-4")
    answers_query = "select 1 from events where type = 'answer'"
    wait_until(lambda: len(query_database(harness.home.study, answers_query)) == 3 * number)
    return search.tab


def run_participant(harness, lab, code, withdraws):
    step = {"query": "moss spores", "clicks": [{"url": "https://usual.example/", "dwell": 90}]}
    days = (int(time.time()) - n * DAY for n in (3, 2, 1))
    harness.import_log(
        {"id": at, "start": at, "site": "bing", "interactions": [step]} for at in days
    )
    SearchTab(harness, "before consent")
    join_study(harness, lab.file, code)
    tab = complete_task(harness, 1)
    if withdraws:
        click_in_prompt(tab, "What do you need?", "#skip")
        click_in_prompt(tab, "Task 2 of 2", "#begin")
        click_in_prompt(tab, "I have finished", "#manage")
        page = harness.find_tab("http://127.0.0.1")
        page.activate()
        page.click("#withdraw summary")
        page.click("#withdraw button")
        page.wait_until("document.body.innerText.includes('You have withdrawn')")
    else:
        harness.close_tabs()
        click_in_prompt(complete_task(harness, 2), "The study is over", "#close")
    SearchTab(harness, "afterwards")
    harness.run_cli("study", "export", "--out", lab.directory / f"bundles/{code}.age", "--yes")


def test_a_study_runs_from_enrolment_to_report(tmp_path):
    lab = StudyFixture(tmp_path / "lab")
    lab.file.write_text(lab.file.read_text() + TASKS)
    for code, name in (("1", "chromium"), ("2", "firefox")):
        (tmp_path / name).mkdir()
        harness = BrowserHarness(name, tmp_path / name)
        try:
            run_participant(harness.run_setup().start_browser(), lab, code, withdraws=code == "2")
        finally:
            harness.close()

    for bundle in (lab.directory / "bundles").iterdir():
        opened = lab.read_bundle_text(bundle)
        assert [w for w in ("before consent", "usual.", "outside", "afterw") if w in opened] == []
    run_cli("study", "merge", lab.directory / "bundles", "--key", lab.key, "--out", lab.merged)
    with open_snapshot(lab.merged) as db:
        tasks = db.execute(
            """select withdrawn, trial, name, reported_intent, condition
            from tasks join participants using (participant) order by 1, 2"""
        ).fetchall()
        assert db.execute("select distinct url from visits").fetchall() == [(get_result_url(3),)]
        assert db.execute("select max(score) from answers").fetchall() == [(4,)]
    assert [task[:4] for task in tasks] == [
        (withdrawn, trial, "moss spores", "exploratory")
        for withdrawn, trial in ((0, 1), (0, 2), (1, 1))
    ]
    assert tasks[1][4] == tasks[2][4] != tasks[0][4]
    run_cli("study", "report", lab.merged)
    assert "2 participants and 3 pages" in lab.merged.with_suffix(".html").read_text()


def test_the_merged_rows_equal_the_reviewed_rows_while_searching_goes_on(harness, tmp_path):
    lab = StudyFixture(tmp_path)
    harness.run_cli("study", "join", lab.file, "--yes")
    for query in ("moss", "kilns", "tides"):
        search = SearchTab(harness, query)
    search.open_result(2)
    search.wait_for_visits()
    review = open_study_page(harness)
    review.click("#review")
    review.wait_until("document.body.innerText.includes('It will hold 3 pages')")
    review.click("#row-p2 button")
    review.wait_until("document.body.innerText.includes('It will hold 2 pages')")
    reviewed = review.evaluate_js("""[...document.querySelectorAll("[id^=row-p]:not(:has(.tag))")]
        .map((row) => [row.querySelector(".grow").textContent,
            row.querySelectorAll("ol li").length, row.textContent.split("Opened:").length - 1])""")

    later_search = SearchTab(harness, "zebrafish")
    later_search.open_result(1)
    later_search.wait_for_visits()
    review.activate()
    review.click("button.primary")
    review.wait_until("document.body.innerText.includes('The bundle is saved')")
    assert "not in the bundle: 1 page, 1 opened result" in review.get_text()
    (bundle,) = wait_until(
        lambda: [p for p in harness.directory.rglob(f"{lab.study.id}-*.age") if p.stat().st_size]
    )
    run_cli("study", "merge", bundle, "--key", lab.key, "--out", lab.merged)
    with open_snapshot(lab.merged) as db:
        merged = db.execute(
            """select query, (select count(*) from results where page_id = p.id),
            (select count(*) from visits where page_id = p.id)
            from pages p order by opened_at desc"""
        ).fetchall()
    assert [list(row) for row in merged] == reviewed
    assert [(query, visit_count) for query, _, visit_count in merged] == [("tides", 1), ("moss", 0)]


def test_a_card_comes_back_when_a_click_was_only_a_download(make_harness, tmp_path):
    lab = StudyFixture(tmp_path)
    lab.file.write_text(lab.file.read_text() + TASKS)
    harness = make_harness().run_setup().start_browser()
    harness.run_cli("study", "join", lab.file, "--code", "1", "--yes")
    harness.web.add_route("https://files.example/", HttpResponse(status=204))
    tab = SearchTab(harness, html=build_results_page({2: "https://files.example/a.zip"})).tab
    tab.find_frame("/ui/frame/study")
    tab.click(get_link_selector(2))
    wait_until(lambda: not tab.list_frames())
    tab.scroll_by(100)
    tab.find_frame("/ui/frame/study").wait_until(
        "document.body.innerText.includes('What do you need?')"
    )


def test_the_video_protocol_begins_on_youtube_and_its_timer_runs_out(make_harness, tmp_path):
    lab = StudyFixture(tmp_path, "video")
    definition = re.sub(r"wait_hours = \d+", "", lab.file.read_text())
    lab.file.write_text(definition.replace("minutes = 20", "minutes = 0.1", 1))
    harness = make_harness().run_setup().start_browser()
    YouTubeSimulator(harness.web).lists = {"home": BAIT, "subscriptions": CHESS}
    harness.run_cli("study", "join", lab.file, "--yes")
    tab = harness.open_tab(f"{ORIGIN}/feed/subscriptions")
    click_in_prompt(tab, "Task 1 of 11", "#begin")
    tab.wait_until("location.pathname === '/' && document.readyState === 'complete'")
    tab.find_frame("/ui/frame/study").wait_until(
        "document.body.innerText.includes('Task 2 of 11')", 40
    )
    pages = """select surface, json_extract(body, '$.trial') as trial from pages p
        join events on page_id = p.id and type = 'assigned' order by opened_at"""
    assert [tuple(row.values()) for row in query_database(harness.home.study, pages)] == [
        ("subscriptions", None),
        ("home", 1),
    ]
