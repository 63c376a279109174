import json
import re
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from berrypick.assets import SHARED_DIRECTORY
from berrypick.config.sites import (
    MAX_RULES_BYTES,
    SiteRules,
    load_site_rules,
    parse_search_url,
    read_site_rules,
)
from berrypick.errors import BerrypickError
from berrypick.install.extension_files import build_extension

SITES = load_site_rules(None)
RULES = {
    "id": "mine",
    "name": "Mine",
    "matches": ["*://*.search.example/*"],
    "query": ["q"],
    "container": ["main"],
    "result": ["article"],
    "link": ["a"],
}


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.google.co.jp/search?q=%E6%BD%AE+table&udm=14", ("google", "潮 table")),
        ("https://www.google.com/search?q=first&q=second", ("google", "first")),
        ("https://scholar.google.de/scholar?as_q=tides", ("scholar", "tides")),
        ("https://duckduckgo.com?q=tides&ia=web", ("duckduckgo", "tides")),
        ("https://search.yahoo.com/search;_ylt=x?p=tides", ("yahoo", "tides")),
        ("https://uk.search.yahoo.com/search?p=tides", ("yahoo", "tides")),
        ("https://www.baidu.com/baidu?word=tides", ("baidu", "tides")),
        ("https://www.google.com/search?q=tides&tbm=isch", None),
        ("https://duckduckgo.com/?q=tides&ia=images&iax=images", None),
        ("https://search.brave.com/images?q=tides", None),
        ("https://www.google.com/search?q=+", None),
        ("https://www.google.com.other.example/search?q=tides", None),
        ("https://other.example/.search.yahoo.com/search?p=tides", None),
        ("https://[broken/search?q=tides", None),
    ],
)
def test_only_search_urls_are_parsed(url, expected):
    assert parse_search_url(url, SITES) == expected


@given(st.text().filter(str.split))
def test_any_query_round_trips_through_its_url(query):
    url = f"https://www.bing.com/search?{urlencode({'q': query})}"
    assert parse_search_url(url, SITES) == ("bing", " ".join(query.split()))


def test_user_rules_extend_and_override_bundled_rules(home):
    home.create().sites_directory.mkdir()
    for name in ("mine", "bing"):
        (home.sites_directory / f"{name}.json").write_text(
            json.dumps(RULES | {"id": name}), "utf-8-sig"
        )
    sites = load_site_rules(home)
    assert len(sites) == len(SITES) + 1
    assert parse_search_url("https://www.bing.com/search?q=tides", sites) is None
    assert parse_search_url("http://search.example:8888/?q=tides", sites[-1:]) == ("mine", "tides")


def test_a_file_must_be_named_after_its_id(home):
    home.create().sites_directory.mkdir()
    (home.sites_directory / "other.json").write_text(json.dumps(RULES))
    with pytest.raises(BerrypickError, match=r"name it mine\.json"):
        load_site_rules(home)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(RULES | {"snipet": ["p"]}).encode(), "unknown field `snipet`"),
        (json.dumps(RULES | {"link": "a"}).encode(), "Expected `array`, got `str`"),
        (json.dumps(RULES | {"result": []}).encode(), "`result` is missing or empty"),
        (json.dumps(RULES | {"id": "../mine"}).encode(), "$.id"),
        (json.dumps(RULES | {"path": "("}).encode(), "not a regular expression"),
        (json.dumps(RULES | {"id": "mine\n"}).encode(), "$.id"),
        (json.dumps(RULES | {"path": "(?P<a>/)"}).encode(), "only Python"),
        (json.dumps(RULES | {"ad_links": ["(?i)ads"]}).encode(), "only Python"),
        (json.dumps(RULES | {"redirects": [{"pattern": "/out"}]}).encode(), "no group"),
        (json.dumps(RULES | {"matches": ["<all_urls>"]}).encode(), "in `matches`"),
        (json.dumps(RULES | {"matches": ["http://localhost:8888/*"]}).encode(), "no port"),
        (json.dumps(RULES).encode("utf-16"), "UTF-8"),
        (b'{"id": "mine",}', "trailing comma"),
        (b" " * (MAX_RULES_BYTES + 1), "at most"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_rules_are_refused_with_the_file_and_the_cause(tmp_path, content, cause):
    path = tmp_path / "mine.json"
    path.write_bytes(content)
    with pytest.raises(BerrypickError, match=rf"mine\.json: .*{re.escape(cause)}"):
        read_site_rules(path)


EXPRESSIONS = st.lists(
    st.sampled_from([*"()[]{}?*+|^$.\\-,a1", "(?", "(?i)", "(?P<a>", "{9999999999}", "\ud800"])
).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | EXPRESSIONS,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["pattern", "news"]), inner),
    max_leaves=4,
)
CHANGES = (
    st.dictionaries(st.sampled_from(SiteRules.__struct_fields__), JSON, max_size=2)
    | st.fixed_dictionaries({"path": EXPRESSIONS})
    | st.fixed_dictionaries({"only": st.fixed_dictionaries({"q": EXPRESSIONS})})
)


@pytest.mark.filterwarnings("ignore:Possible:FutureWarning")
@settings(max_examples=300)
@given(st.binary() | CHANGES.map(lambda changes: json.dumps(RULES | changes).encode()))
@example(json.dumps(RULES | {"path": "(" * 2000 + ")" * 2000}).encode())
@example(json.dumps(RULES | {"path": "a{9999999999}"}).encode())
@example(b'{"signals": ' + b"[" * 50_000)
def test_any_file_gives_usable_rules_or_a_berrypick_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.json"
    path.write_bytes(content)
    with suppress(BerrypickError):
        site = read_site_rules(path)
        assert parse_search_url("https://search.example/a?q=a", [site]) in (None, (site.id, "a"))
        assert site.id.encode() in build_extension("firefox", [site]).files["generated.js"]


def test_the_scrubbing_patterns_are_valid_in_python_too():
    scrub = json.loads((SHARED_DIRECTORY / "scrub.json").read_text(encoding="utf-8"))
    secret = re.compile("|".join(scrub["secret"] + scrub["secret_query"]), re.I)
    assert secret.search("token=4f9a8b7c6d5e")
    assert not secret.search("csrf token mismatch 419")
    assert re.sub(scrub["secret_path"], "", "/cart;jsessionid=1A2B") == "/cart"
