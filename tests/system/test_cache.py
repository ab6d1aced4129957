"""The cache saves time and can do no harm."""

import os
import subprocess
import sys

import pytest

from srch.system import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SRCH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_an_entry_is_found_by_its_key_alone(folder):
    cache.store("table", b"key", b"data")
    assert cache.load("table", b"key") == b"data"
    assert cache.load("table", b"other") is None


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_missing(folder, damage):
    cache.store("table", b"key", b"data")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.load("table", b"key") is None


def test_an_unusable_folder_is_no_error(folder):
    folder.write_text("a file is in the way")
    cache.store("table", b"key", b"data")
    assert cache.load("table", b"key") is None


def test_the_least_recently_used_entries_make_way(folder):
    data = bytes(1 << 20)
    cache.store("table", b"old", data)
    os.truncate(next(folder.iterdir()), cache.MOST_BYTES - (3 << 19))  # sparse, so it takes no room
    cache.store("table", b"used", data)
    (folder / "notes.txt").write_bytes(data)
    for entry in folder.iterdir():
        os.utime(entry, (1, 1))
    cache.load("table", b"used")
    cache.store("table", b"new", data)
    assert [cache.load("table", key) == data for key in (b"old", b"used", b"new")] == [False, True, True]
    assert (folder / "notes.txt").exists() and len(list(folder.iterdir())) == 3


def test_the_parser_is_saved_once_and_again_when_damaged(folder, tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    monkeypatch.setenv("TMPDIR", str(shared))
    script = (
        "from srch.errors import Source; from srch.syntax import parse_expression;"
        "print(parse_expression(Source('e', '42')).value)"
    )

    def saved():
        ran = subprocess.run([sys.executable, "-c", script], text=True, capture_output=True)
        assert (ran.stdout, ran.stderr) == ("42\n", "")
        (entry,) = folder.iterdir()
        return entry, entry.stat().st_ino

    entry, inode = saved()
    assert saved() == (entry, inode)
    entry.write_bytes(entry.read_bytes()[:-100])
    assert saved() != (entry, inode)
    assert not list(shared.iterdir())
