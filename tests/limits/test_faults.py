"""A full disk, no home, a damaged or shared cache, and files that a model must not read."""

import os
import resource

import pytest

from limits.support import finish


def small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def test_a_full_disk_keeps_the_answer_and_the_old_file(spawn, write, gallery, tmp_path):
    page = write("old", "out/page.html")
    # Python would leave bytecode files that are cut short.
    cache = {"SRCH_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    process = spawn("run", gallery / "hanoi.srch", "--html", page, env=cache, preexec_fn=small_files)
    out, err = process.communicate()
    assert (process.returncode, "optimal: cost 7" in out, "Cannot write" in err) == (2, True, True)
    assert (os.listdir(page.parent), page.read_text()) == (["page.html"], "old")
    assert os.listdir(tmp_path / "cache") == []


def test_a_home_that_cannot_be_written(spawn, write, gallery):
    home = str(write("", "not a folder"))
    env = {"HOME": home, "XDG_CACHE_HOME": "", "SRCH_CACHE_DIR": ""}
    code, answer = finish(spawn("run", gallery / "queens.srch", "-p", "n=10", "--count", "--json", env=env))
    assert (code, answer["count"]) == (0, 724)


def test_a_shared_cache_and_then_a_damaged_one(spawn, gallery, tmp_path):
    def both():
        env = {"SRCH_CACHE_DIR": str(tmp_path)}
        count = ("run", gallery / "queens.srch", "-p", "n=10", "--count", "--json")
        plan = ("run", gallery / "sliding.srch", "-s", "astar:auto", "--json")
        started = [spawn(*line, env=env) for line in (count, count, plan)]
        return [(code, answer.get("count"), answer.get("cost")) for code, answer in map(finish, started)]

    first = both()
    assert first[:2] == [(0, 724, None)] * 2
    entries = list(tmp_path.iterdir())
    assert {"parser", "native"} <= {entry.name.split("-")[0] for entry in entries}
    for entry in entries:
        data = entry.read_bytes()
        entry.write_bytes(data[:32] + bytes(byte ^ 0x55 for byte in data[32:]))
    assert both() == first


@pytest.mark.parametrize("name", ["pipe", "link", "../secret", "/dev/zero", "."])
def test_a_model_reads_only_ordinary_files_in_its_folder(command, write, name):
    model = write(f'param t = ""  var x: 0..1  expect solutions 2 with t = @"{name}"', "class/model.srch")
    os.mkfifo(model.parent / "pipe")
    os.symlink(write("hidden", "secret"), model.parent / "link")
    ran = command("test", model, "--json")
    assert (ran.code, ran.json["passed"], ran.json["error"]["line"]) == (2, 0, 1)


def test_a_file_too_large_for_the_memory_limit_is_not_read(command, write, monkeypatch):
    model = write("# padding\n" * 200_000 + "var x: 0..1")
    monkeypatch.setattr("srch.system.budget.Budget.bytes_used", lambda _: 96 << 20)
    monkeypatch.setattr("srch.data.files._read_bytes", lambda *_: pytest.fail("it was read"))
    ran = command("run", model, "--memory-limit", "100", "--json")
    assert ran.code == 3 and "memory limit" in ran.json["reason"]
