"""Runs one table of cases against the daemon's rules and against the extension's."""

import json
import random
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import msgspec
import pytest

from berrypick.privacy.exclusions import EXCLUDED, Exclusions, scrub_url
from berrypick.privacy.secrets import contains_secret
from berrypick.protocol.settings import Settings
from berrypick.text.hosts import HostMatcher
from berrypick.text.phrases import PhraseMatcher
from tests.privacy import shared_rules_cases as cases

ORIGIN = "https://a.example"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def matches_phrase(phrase, text):
    return Exclusions(Settings(excluded_words=(phrase,))).is_excluded(None, text)


def excludes_page(entry, site, url):
    return (
        Exclusions(Settings(excluded_hosts=(entry,))).get_rejection_reason(1, site, None, url)
        == EXCLUDED
    )


def run_python(calls):
    functions = {
        "matches_phrase": matches_phrase,
        "excludes_page": excludes_page,
        "contains_secret": contains_secret,
        "scrub_url": scrub_url,
    }
    return [functions[name](*arguments) for name, *arguments in calls]


def run_javascript(calls):
    command = ["node", Path(__file__).with_name("run_shared_rules.mjs")]
    request = json.dumps(calls).encode()
    process = subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True)
    return json.loads(process.stdout)


def get_expected_results():
    expected = {}
    for phrase, matching, others in cases.PHRASES:
        expected |= {("matches_phrase", phrase, t): t in matching for t in matching + others}
    expected |= {("excludes_page", *page): is_excluded for *page, is_excluded in cases.SITES}
    expected |= {("contains_secret", query): True for query in cases.SECRET_QUERIES}
    expected |= {("contains_secret", query): False for query in cases.ORDINARY_QUERIES}
    urls = cases.SCRUBBED_URLS + [(url, url) for url in cases.UNCHANGED_URLS]
    return expected | {("scrub_url", ORIGIN + before): ORIGIN + after for before, after in urls}


def generate_phrase_pairs(count):
    """Yield `count` (phrase, text) pairs from the table, with random insertions and encodings."""
    generator = random.Random(11)
    insertions = [*" -'’_+%\n\"\\\u0301\u0e48\u094d\u3099\x01", "%20", "%ff", "ß", "İ", "ﬁ"]
    for _ in range(count):
        phrase, matching, others = generator.choice(cases.PHRASES)
        characters = list(generator.choice([phrase, *matching, *others]))
        for _ in range(generator.randrange(3)):
            characters.insert(generator.randint(0, len(characters)), generator.choice(insertions))
        yield phrase, generator.choice([str, str.upper, quote])("".join(characters))


@pytest.mark.parametrize("run", [run_python, pytest.param(run_javascript, marks=needs_node)])
def test_table_of_cases(run):
    expected = get_expected_results()
    assert dict(zip(expected, run(list(expected)), strict=True)) == expected


@needs_node
def test_languages_agree_on_generated_text():
    calls = [("matches_phrase", *pair) for pair in generate_phrase_pairs(1500)]
    generator = random.Random(11)
    for query in (cases.SECRET_QUERIES + cases.ORDINARY_QUERIES) * 20:
        index = generator.randrange(len(query))
        mutated = query[:index] + generator.choice("0123456789 -./a") + query[index + 1 :]
        calls.append(("contains_secret", mutated))
    results = zip(calls, run_python(calls), run_javascript(calls), strict=True)
    assert [call for call, python, javascript in results if python != javascript] == []


@pytest.mark.parametrize("inside_words", [False, True])
def test_prefilter_has_no_false_negatives(inside_words):
    match_count = 0
    for phrase, text in generate_phrase_pairs(1500):
        matcher = PhraseMatcher([phrase], inside_words=inside_words)
        if matcher.matches(text):
            match_count += 1
            assert matcher.may_match(msgspec.json.encode({"title": text})), (phrase, text)
    assert match_count > 400
    assert not PhraseMatcher(["cat", "рак"]).may_match('{"title":"dog’s день"}'.encode())


def test_inside_words_adds_substrings():
    matcher = PhraseMatcher(["cat", "surgery"], inside_words=True)
    texts = ["vacation", "cats", "surgeries", "music at home"]
    assert list(map(matcher.matches, texts)) == [True, True, True, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see www.Bücher.example.", True),
        ("https://b.example/?u=https%3A%2F%2Fxn--bcher-kva.example%2F", True),
        ("访问bücher.example获取", True),
        ("bucher.example", False),
        ("alte-bücher.example", False),
        ("bücher.example.org", False),
    ],
)
def test_host_in_free_text(text, expected):
    matcher = HostMatcher(["bücher.example"])
    assert matcher.matches(text) == expected
    assert matcher.may_match(msgspec.json.encode(text)) or not expected
