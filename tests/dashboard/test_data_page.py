"""Import, export, backup and restore from the dashboard."""

import gzip
import io
import shutil
import tarfile
from urllib.parse import urlencode, urljoin
from zipfile import ZipFile

import pytest

from berrypick.importers import source_files
from tests.importers.takeout_fixtures import make_search_record, make_visit_record, render_activity
from tests.support import NEW_YEAR, query_database, run_cli, wait_until


def build_tgz():
    records = [
        make_search_record("tide table", 50_000),
        make_visit_record("https://tides.example/", 50_001),
    ]
    members = {
        "Takeout/My Activity/Search/MyActivity.json": render_activity("json", records).encode(),
        "../Takeout/Drive/diary.html": b"<p>zanzibar</p>",
        "Takeout/Photos/a.jpg": b"zanzibar",
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    # Level 0 leaves the text readable, so that a leftover copy can be found.
    return gzip.compress(buffer.getvalue(), 0)


def wait_for_job(session):
    def get_final_page():
        page = session.get("data")
        return page.get_attributes("section", "data-state") != ["running"] and page

    return wait_until(get_final_page, 60)


def download_file(session, action, **form):
    origin = {"Origin": urljoin(session.root, "/").rstrip("/")}
    with session.fetch(action, urlencode(form).encode(), origin) as response:
        assert response.headers["Content-Disposition"].startswith("attachment")
        return response.read()


def get_queries(home):
    return [row["query"] for row in query_database(home, "select query from pages order by 1")]


def test_uploaded_tgz_is_imported_and_deleted(home, session):
    page = session.upload_file(session.get("data"), "import-files", "../takeout.tgz", build_tgz())
    assert page.get_attributes("meta", "content", **{"http-equiv": "refresh"})
    page = wait_for_job(session)
    assert "Added 1 opened result, 1 search." in page.text
    assert "Skipped 1: files of other kinds." in page.text
    assert get_queries(home) == ["tide table"]
    assert not [p for p in home.root.rglob("*") if p.is_file() and b"zanzibar" in p.read_bytes()]

    session.upload_file(page, "import-files", "cut.tgz", build_tgz()[:-20])
    assert "Nothing was imported cut.tgz is damaged or incomplete" in wait_for_job(session).text
    assert not (home.root / "transfers").exists()


def test_oversized_or_empty_upload_is_refused(home, session):
    page, length = session.get("data"), {"Content-Length": str(11 * 10**9)}
    assert "at most 10 GB" in session.upload_file(page, "import-files", "a.zip", b"", length).text
    assert "Choose a file first" in session.upload_file(page, "restore-file", "", b"").text
    assert not (home.root / "transfers").exists()


@pytest.mark.parametrize("name", ["takeout.tgz", "TAKEOUT.tar.gz"])
def test_command_imports_a_tgz(tmp_path, monkeypatch, name):
    monkeypatch.setenv("BERRYPICK_HOME", str(tmp_path / "home"))
    (tmp_path / name).write_bytes(build_tgz())
    assert "Added 1 opened result, 1 search." in run_cli("import", tmp_path / name)
    monkeypatch.setattr(source_files, "MAX_TAR_CANDIDATE_BYTES", 100)
    assert "Unpack it" in run_cli("import", tmp_path / name, expected_exit_code=1)


def test_only_a_listed_history_or_backup_can_be_named(home, session):
    form = {f"history:{home.database_path}": "on"}
    assert "Tick at least one" in session.post("import-browsers", **form).text
    for action in ("restore", "download-backup"):
        assert session.post(action, name="../berrypick.db").status == 404


def test_export_is_downloaded_once_and_never_after_an_erasure(home, session, search):
    search("tide table", NEW_YEAR)
    session.post("export", format="csv")
    assert "under way" in session.post("backup").text
    assert "Download berrypick-tables.zip" in wait_for_job(session).text
    assert not (home.root / "transfers").exists()
    archive = ZipFile(io.BytesIO(download_file(session, "download-export")))
    assert b"tide table" in archive.read("pages.csv")
    assert "Export again" in session.post("download-export").text

    session.post("export", format="jsonl")
    assert "Download searches.jsonl.gz" in wait_for_job(session).text
    preview = session.post("forget", text="tide")
    session.post("erase", scope=preview.get_attributes("button", "value", name="scope")[0])
    assert "Export again" in session.post("download-export").text


def test_backup_is_restored_from_the_list_and_from_an_upload(home, session, search):
    search("early", NEW_YEAR)
    session.post("backup")
    [name] = wait_for_job(session).get_attributes("input", "value", name="name")
    search("late", NEW_YEAR + 9000)
    session.post("restore", name=name)
    page = wait_for_job(session)
    assert get_queries(home) == ["early"]
    [previous_name] = set(page.get_attributes("input", "value", name="name")) - {name}
    content = download_file(session, "download-backup", name=previous_name)
    session.upload_file(page, "restore-file", previous_name, content)
    assert "Restored" in wait_for_job(session).text
    assert get_queries(home) == ["early", "late"]
    shutil.rmtree(home.backups_directory)
