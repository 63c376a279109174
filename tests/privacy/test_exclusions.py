import json

import pytest
from click.testing import CliRunner

from berrypick.cli import exclude
from berrypick.errors import BerrypickError
from berrypick.importers.history_import import import_history
from berrypick.privacy.exclusions import parse_excluded_site
from tests.support import query_database


@pytest.mark.parametrize(
    ("site", "expected"),
    [
        ("YouTube", ["brave", "scholar"]),
        ("search.brave.com", ["scholar", "youtube"]),
        ("scholar.harvard.edu", ["brave", "scholar", "youtube"]),
    ],
)
def test_excluded_site_is_not_imported(home, tmp_path, monkeypatch, site, expected):
    monkeypatch.setenv("BERRYPICK_HOME", str(home.root))
    assert CliRunner().invoke(exclude.command, ["--site", site]).exit_code == 0
    lines = [
        {"id": name, "site": name, "start": 1767225600, "interactions": [{"query": "tide table"}]}
        for name in ("brave", "scholar", "youtube")
    ]
    path = tmp_path / "searches.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    import_history(home, [path], lambda *_: None)
    assert [
        row["site"] for row in query_database(home, "select site from pages order by site")
    ] == expected


@pytest.mark.parametrize("text", ["my bank", "bank", "youtub", "a..example", ""])
def test_site_that_would_never_match_is_refused(home, text):
    with pytest.raises(BerrypickError, match="is not a site's name"):
        parse_excluded_site(text, home)


def test_single_label_hosts_need_an_explicit_form(home):
    texts = ["localhost", "http://wiki/", "*.gov"]
    assert [parse_excluded_site(text, home) for text in texts] == ["localhost", "wiki", "gov"]
