import json
import os
import shutil
import subprocess
import zipfile

import pytest

import berrypick
from berrypick.install.unpack import refresh_extensions, unpack_extensions
from tests.support import ROOT, run_cli

RULES = {"id": "mine", "name": "Mine", "matches": ["https://find.example/s*"], "query": ["q"]}
RULES |= {"container": ["main"], "result": ["li"], "link": ["a"]}
NODE, WEB_EXT = shutil.which("node"), ROOT / "node_modules/.bin/web-ext"


def read_manifest(home, family="chromium"):
    return json.loads((home.get_extension_path(family) / "manifest.json").read_text())


def test_manifest_lists_bundles_and_restricts_frames_to_supported_sites(home):
    unpack_extensions(home)
    web, *_ = scripts = read_manifest(home)["content_scripts"]
    assert web["js"] == ["generated.js", "bundles/web.js"]
    assert not (home.get_extension_path("chromium") / "content").exists()
    assert all(entry["run_at"] == "document_start" for entry in scripts)
    assert all(
        (home.get_extension_path("chromium") / name).exists() for e in scripts for name in e["js"]
    )
    [accessible] = read_manifest(home)["web_accessible_resources"]
    assert accessible["resources"] == ["ui/frame/*"]
    assert accessible["use_dynamic_url"]


def test_a_site_is_added_and_removed(home, tmp_path):
    unpack_extensions(home)
    before = read_manifest(home, "firefox")
    (tmp_path / "any name.json").write_text(json.dumps(RULES))
    run_cli("sites", "add", tmp_path / "any name.json")
    assert "https://find.example/s* (yours)" in run_cli("sites")
    after = read_manifest(home, "firefox")
    assert "https://find.example/s*" in after["content_scripts"][0]["matches"]
    assert after["version"] != before["version"]
    run_cli("sites", "remove", "mine")
    assert read_manifest(home, "firefox") == before
    assert "pause it" in run_cli("sites", "remove", "google", expected_exit_code=1)


def test_bad_rules_are_not_added(home, tmp_path):
    (tmp_path / "rules.json").write_text(json.dumps(RULES | {"reslt": []}))
    assert "reslt" in run_cli("sites", "add", tmp_path / "rules.json", expected_exit_code=1)
    assert not list(home.sites_directory.glob("*"))


def test_only_an_upgrade_unpacks_again(home, monkeypatch):
    unpack_extensions(home)
    obsolete_file = home.get_extension_path("chromium") / "old.js"
    obsolete_file.touch()
    refresh_extensions(home)
    assert obsolete_file.exists()
    monkeypatch.setattr(berrypick, "__version__", "9.0.0")
    refresh_extensions(home)
    assert not obsolete_file.exists()


def test_archive_manifests_meet_store_requirements(home, tmp_path):
    paths = run_cli("package", "--out", tmp_path).splitlines()
    chrome, edge, firefox = (
        json.loads(zipfile.Path(p, "manifest.json").read_text()) for p in paths
    )
    for manifest in (chrome, edge):
        assert "key" not in manifest
        assert "scripts" not in manifest["background"]
        assert len(manifest["description"]) <= 132
    assert "service_worker" not in firefox["background"]
    assert firefox["version"] == berrypick.__version__


def test_every_permission_is_documented(home):
    unpack_extensions(home)
    reasons = (ROOT / "docs/stores.md").read_text()
    permissions = [
        name for key, names in read_manifest(home).items() if "permissions" in key for name in names
    ]
    assert permissions
    assert [name for name in permissions if f"`{name}`" not in reasons] == []


@pytest.mark.skipif(not (NODE and WEB_EXT.exists()), reason="needs `npm install`")
def test_firefox_archive_passes_web_ext_lint(home, tmp_path):
    archive = run_cli("package", "--out", tmp_path).splitlines()[-1]
    command = [NODE, WEB_EXT, "lint", "--source-dir", archive, "--output", "json"]
    environment = os.environ | {"NO_UPDATE_NOTIFIER": "1"}
    report = json.loads(subprocess.run(command, env=environment, capture_output=True).stdout)
    # Android has no native messaging, so the manifest does not declare support for it.
    assert [w for w in report["errors"] + report["warnings"] if "ANDROID" not in w["code"]] == []
