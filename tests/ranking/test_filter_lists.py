import pytest
from hypothesis import given
from hypothesis import strategies as st

from berrypick.filter_lists.exporting import export_filter_list
from berrypick.filter_lists.matching import match_filter_lists
from berrypick.filter_lists.parsing import parse_filter_list
from berrypick.protocol.actions import SitePreferred
from berrypick.protocol.capture import PageOpened, Result
from berrypick.store.database import open_database
from berrypick.store.filter_lists import replace_filter_list
from tests.ranking.lists import choose_daily
from tests.support import NEW_YEAR, make_results, query_database, run_cli

DB = open_database(None)
PAGE = PageOpened(at=NEW_YEAR, page="p", site="google", query="q")
URL = "https://www.shop.example/sale/hats?id=7"
TITLE = "Cheap Hats 帽子 😀"


def get_action(text, url=URL, title=TITLE, **fields):
    rules = parse_filter_list(text)
    assert [rule.error for rule in rules if rule.error] == []
    replace_filter_list(DB, "list", rules, NEW_YEAR)
    return match_filter_lists(DB, [Result(rank=1, url=url, title=title, **fields)], PAGE).get(1)


MATCHING_RULES = r"""
*://*.shop.example/*
*://*.www.shop.example/* # comment
*://WWW.Shop.example/*
*://*.example/*
https://*/sale/*
*://www.shop.example/sale/hats?id=7
*://www.shop.example/s*/h*7
*://*.shop.example/* @if(title *= "hats" i & !(path = "/"))
<all_urls>
shop.example
/shop\.example\/sale/
/[/#]sale/
title/^cheap/i
t =~ /\u5e3d\u{5b50} \ud83d\ude00/u
title/\p{Script=Han}/u
title $= '\u{1f600}'
host $= ".shop.example" & $site = "google"
host = "other.example" | path ^= "/sale"
title = "x" & title = "y" | $category = "web"
!scheme = "http"
"""
NON_MATCHING_RULES = r"""
*://shop.example/*
*://*.hop.example/*
http://*.shop.example/*
*://www.shop.example/
*://www.shop.example/sale/hats
*://www.shop.example/SALE/*
*://www.shop.example/s*/x*
*://*.shop.example/* @if(title *= "hats")
/^shop/
title/^cheap/
host $= ".www.shop.example"
$site = "bing" & host = "www.shop.example"
title = "x" & (title = "y" | $category = "web")
"""


@pytest.mark.parametrize("rule", MATCHING_RULES.strip().splitlines())
def test_a_matching_rule_hides_excepts_or_raises(rule):
    assert get_action(rule) == "hide"
    assert get_action(f"*://*/*\n@{rule}") is None
    assert get_action(f"*://*/*\n@2 {rule}") == "raise"


@pytest.mark.parametrize("rule", NON_MATCHING_RULES.strip().splitlines())
def test_a_rule_that_does_not_match_has_no_effect(rule):
    assert get_action(rule) is None


def test_an_internationalised_host_matches_its_ascii_form():
    assert get_action("*://*.bücher.example/*", "https://xn--bcher-kva.example/") == "hide"


def test_a_path_rule_does_not_match_a_result_that_shows_only_its_host():
    assert get_action("*://a.example/", "https://a.example/", host_only=True) is None


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("*://www.shop.*/*", "first label"),
        ("||ads.example^", "not a valid"),
        ("/a(?!b)/", "lookaround"),
        (r"/(a)\1/", "backreference"),
        ("/((a{100}){100}){100}/", "too large"),
        ('author = "x"', "unknown variable author"),
        ("!" * 3000 + "/a/", "nested"),
        ("a" * 5000, "4,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unsupported_line_is_named_with_its_number(line, reason):
    first, second = parse_filter_list(
        f"---\r\nname: A\r\n---\r\n# b\r\n{line}\r\n\r\n*://a.example/*"
    )
    assert (first.line, first.action, second.line, second.action) == (5, None, 7, "hide")
    assert reason in first.error


@given(st.text("/\\*:.@!&|()[]{}\"'=~$^#ituxd8a1 \n\x00é", max_size=30))
def test_any_text_is_parsed_and_matched_without_an_exception(text):
    replace_filter_list(DB, "list", parse_filter_list(text), NEW_YEAR)
    results = [Result(rank=1, url=f"https://{text}", title=text), Result(rank=2, url=URL)]
    assert match_filter_lists(DB, results, PAGE).keys() <= {1, 2}


def test_a_backtracking_expression_terminates():
    assert get_action("title/^(a+)+$/", title="a" * 200 + "b") is None


def test_past_the_budget_nothing_is_hidden_by_mistake():
    expensive = "\n".join(f"/(.*a){{300}}[b-z]{{{n}}}/" for n in range(1, 30))
    url = "https://a.example/" + "a" * 1500
    assert get_action(f"{expensive}\n*://a.example/*", url) == "hide"
    assert get_action(f"*://a.example/*\n{expensive}\n@/a$/", url) is None


def test_thousands_of_rules_for_one_host_or_none_all_apply():
    lines = [f"*://forum.example/r/name{n}x/*\ntitle/word{n}x/i" for n in range(2000)]
    assert get_action("\n".join(lines), "https://forum.example/r/name1999x/a") == "hide"
    assert get_action("\n".join(lines), title="WORD1999X") == "hide"


def test_lists_change_advice_and_offers_and_a_preference_overrides_them(searcher):
    choose_daily(searcher, "tides", [5, 5])
    rules = parse_filter_list("site1.example\nsite5.example\n@1*://site4.example/*")
    replace_filter_list(searcher.db, "list", rules, NEW_YEAR)
    page = searcher.search("tides", make_results(4))
    assert (page.advice.hidden, page.advice.order[0], page.advice.offers) == ([1], 4, [])
    searcher.send_events(
        SitePreferred(at=searcher.now, host="site1.example", level="normal", page=page.id)
    )
    assert page.advice.hidden == []


def test_exported_preferences_have_the_same_effect_when_imported(searcher):
    levels = {"a.example": "raise", "x.a.example": "hide", "b.example": "hide"}
    for host, level in (levels | {"y.b.example": "normal", "c.example": "lower"}).items():
        searcher.send_events(SitePreferred(at=searcher.now, host=host, level=level))
    text = export_filter_list(searcher.db, None)
    for host, expected in (levels | {"y.b.example": None, "c.example": None}).items():
        assert get_action(text, f"https://www.{host}/") == expected


def test_the_command_imports_replaces_exports_and_removes(home, tmp_path):
    path = tmp_path / "spam.txt"
    path.write_text("*://a.example/*\n/a(?=b)/\n", encoding="utf-8-sig")
    output = run_cli("filters", "import", path)
    assert "spam: 1 rule, 1 unsupported line" in output
    assert "Line 2: " in output
    path.write_text("b.example\ntitle/c/\n")
    run_cli("filters", "import", path)
    path.write_text("<html>\n")
    assert "nothing was changed" in run_cli("filters", "import", path, expected_exit_code=1)
    run_cli("rebuild")
    assert run_cli("filters") == "spam: 2 rules, 0 unsupported lines\n"
    assert run_cli("filters", "export", "spam") == "*://*.b.example/*\ntitle/c/\n"
    run_cli("filters", "remove", "spam")
    assert query_database(home, "select * from filter_rules") == []
    assert "no filter list" in run_cli("filters", "remove", "spam", expected_exit_code=1)


@pytest.mark.parametrize("option", ["--match", "--site"])
def test_forget_erases_matching_rules_from_every_file(home, tmp_path, option):
    path = tmp_path / "spam.txt"
    path.write_text("*://*.clinic.example/*\n/clinic\\.example/\n*://b.example/*\n")
    run_cli("filters", "import", path)
    run_cli("backup")
    assert "2 filter rules" in run_cli("forget", option, "clinic.example", "--yes")
    assert run_cli("filters", "export", "spam") == "*://b.example/*\n"
    assert [p for p in home.root.rglob("*") if p.is_file() and b"clinic" in p.read_bytes()] == []
