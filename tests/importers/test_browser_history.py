import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from berrypick.errors import BerrypickError
from berrypick.store.sqlite_image import read_database_image
from tests.importers.test_history_import import GOOGLE, TYPED, VISITS, write_chromium_history

KILLED_IMPORT = """
import os, signal, sys
from pathlib import Path
from berrypick.config.home import Home
from berrypick.importers import history_import

read_visits = history_import.read_browser_visits

def read_visits_then_kill(path):
    visits = read_visits(path)
    yield from (next(visits) for _ in range(12))
    os.kill(os.getpid(), signal.SIGKILL)

history_import.read_browser_visits = read_visits_then_kill
history_import.import_history(Home.get_default(), map(Path, sys.argv[1:]), lambda *_: None)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_import_leaves_no_browsing_on_disk(home, tmp_path):
    (temporary_directory := tmp_path / "temporary").mkdir()
    first = write_chromium_history(
        tmp_path / "a/History", [(0, GOOGLE + "typed.example", TYPED, 0)] * 13
    )
    second = write_chromium_history(tmp_path / "b/History", VISITS)
    environment = os.environ | {"TMPDIR": str(temporary_directory)}
    process = subprocess.run([sys.executable, "-c", KILLED_IMPORT, second, first], env=environment)
    assert process.returncode == -signal.SIGKILL
    paths = [*home.root.rglob("*"), *temporary_directory.rglob("*")]
    assert [path for path in paths if path.is_file() and path.stat().st_size] == []


def read_rows(path):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(read_database_image(path))
        assert db.execute("pragma integrity_check").fetchone() == ("ok",)
        return db.execute("select * from items").fetchall()


@pytest.mark.parametrize("journal_mode", ["wal", "truncate", "delete", "persist"])
@pytest.mark.parametrize("synchronous", ["off", "normal"])
@pytest.mark.parametrize("page_size", [512, 32768])
def test_a_locked_database_is_read_as_last_committed(
    tmp_path, journal_mode, synchronous, page_size
):
    (directory := tmp_path / "profile").mkdir()
    with closing(sqlite3.connect(path := directory / "db", isolation_level=None)) as db:
        db.executescript(
            f"""pragma page_size = {page_size}; pragma locking_mode = exclusive;
            pragma journal_mode = {journal_mode}; pragma synchronous = {synchronous};
            pragma cache_size = 2; create table items (value);
            with recursive n (i) as (select 1 union all select i + 1 from n where i < 200)
            insert into items select randomblob(2000) from n;
            pragma wal_checkpoint(restart);
            insert into items select randomblob(2000) from items limit 40"""
        )
        expected = db.execute("select * from items").fetchall()
        assert read_rows(path) == expected
        # With a small cache, these uncommitted changes reach the files.
        db.executescript("begin; update items set value = randomblob(3000)")
        before = {file: file.read_bytes() for file in directory.iterdir()}
        assert read_rows(path) == expected
        assert {file: file.read_bytes() for file in directory.iterdir()} == before


def test_a_corrupt_wal_frame_discards_its_transaction(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live", isolation_level=None)) as db:
        db.executescript(
            """pragma journal_mode = wal; create table items (value);
            insert into items values (1); insert into items values (2)"""
        )
        shutil.copy(tmp_path / "live", tmp_path / "copy")
        (tmp_path / "copy-wal").write_bytes((tmp_path / "live-wal").read_bytes()[:-1] + b"\xff")
    assert read_rows(tmp_path / "copy") == [(1,)]


def test_the_empty_wal_of_a_running_browser_is_not_deleted(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "db", isolation_level=None)) as db:
        db.executescript(
            """pragma locking_mode = exclusive; pragma journal_mode = wal;
            create table items (value); pragma wal_checkpoint(truncate)"""
        )
        assert read_rows(path) == []
        assert (tmp_path / "db-wal").stat().st_size == 0


@pytest.fixture(scope="module", params=["wal", "truncate"])
def uncommitted_files(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("profile")
    with closing(sqlite3.connect(directory / "db", isolation_level=None)) as db:
        db.executescript(
            f"""pragma locking_mode = exclusive; pragma journal_mode = {request.param};
            pragma cache_size = 2; create table items (value);
            insert into items values (zeroblob(50000));
            begin; update items set value = zeroblob(90000)"""
        )
        return {path.name: path.read_bytes() for path in sorted(directory.iterdir())}


@given(file_index=st.integers(0, 1), offset=st.integers(0, 40), value=st.integers(0, 255))
@example(file_index=1, offset=16, value=0x3F)  # The journal's original page count.
def test_a_corrupt_header_is_rejected_or_gives_a_bounded_image(
    uncommitted_files, tmp_path_factory, file_index, offset, value
):
    directory = tmp_path_factory.mktemp("corrupt")
    for index, (name, original) in enumerate(uncommitted_files.items()):
        content = bytearray(original)
        if index == file_index:
            content[offset] = value
        (directory / name).write_bytes(content)
    with suppress(BerrypickError):
        image = read_database_image(directory / "db")
        assert len(image) <= 2 * sum(map(len, uncommitted_files.values()))
