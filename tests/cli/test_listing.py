"""`srch run --csv`, and `--all` as a stream."""

import csv

import pytest

HOSTILE = """
const Name = {"=1+1", "é, ü"}
state x: 0..2 = 0
operator take(name: Name) pre (x == 0) == (name == "=1+1") effect x := x + 1 cost 0.25
goal x == 2
"""
STARTS = "state x: 0..3  initially x < 2  operator up pre x > 0 effect x := x + 1  goal x == 3"


def rows(text):
    return list(csv.reader(text.splitlines()))


def test_a_plan_for_excel(command, write, tmp_path):
    ran = command("run", write(HOSTILE), "--csv", tmp_path / "plan.csv")
    assert ran.code == 0 and "optimal" in ran.out
    assert rows((tmp_path / "plan.csv").read_text(encoding="utf-8")) == [
        ["\ufeffstep", "operator", "arguments", "cost", "total"],
        ["1", "take", "'=1+1", "0.25", "0.25"],
        ["2", "take", "é, ü", "0.25", "0.5"],
    ]


def test_a_solution(command, write):
    model = write('var n: -2..-2  var a[i: {"@x"}]: {"+y"}')
    ran = command("run", model, "--csv", "-")
    assert rows(ran.out) == [["variable", "index", "value"], ["n", "", "-2"], ["a", "'@x", "'+y"]]


def test_all_is_the_same_in_a_file_and_a_stream(command, gallery, tmp_path):
    line = ["run", gallery / "queens.srch", "-p", "n=4", "--all", "--csv"]
    command(*line, tmp_path / "all.csv")
    printed = command(*line, "-").out
    assert printed == (tmp_path / "all.csv").read_text()
    assert [row[0] for row in rows(printed)] == ["answer", *"11112222"]


def test_starts(command, write):
    model = write(STARTS)
    assert rows(command("run", model, "--csv", "-").out)[:2] == [
        ["step", "operator", "arguments", "cost", "total", "initial"],
        ["1", "up", "", "1", "1", "x = 1"],
    ]
    assert rows(command("run", model, "--each-start", "--csv", "-").out)[1:] == [
        ["1", "x = 0", "unsolvable", ""],
        ["2", "x = 1", "optimal", "2"],
    ]


@pytest.mark.parametrize("more", [[], ["--all"]])
def test_no_answer_is_a_header(command, write, more):
    ran = command("run", write("var x: 1..2  constraint x > 2"), "--csv", "-", *more)
    assert (ran.code, len(rows(ran.out))) == (1, 1)


def test_a_table_that_was_cut_short_says_so(command, write):
    ran = command("run", write("var x[i: 1..15]: 0..9"), "--all", "--csv", "-", "--time-limit", 0.3)
    assert ran.code == 3 and "incomplete" in ran.err


def test_refusals(command, write):
    model, data = write("param n = 1  var x: 0..n"), write('{"n": 2}', "data.json")
    for more in (["--csv", data], ["--csv", model], ["--csv", "-", "--json"], ["--csv", "-", "--count"]):
        assert command("run", model, "--data", data, *more).code == 2
    assert data.read_text() == '{"n": 2}'


@pytest.mark.parametrize("more", [[], ["--csv", "-"], ["-s", "cpsat"]])
def test_a_list_ends_with_its_reader(spawn, write, more):
    process = spawn("run", write("var x[i: 1..15]: 0..9"), "--all", *more)
    assert process.stdout.readline().startswith(("solution 1", "answer,"))
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (0, "")
