from decimal import Decimal

import pytest

import srch

COUNTER = "param n = 2  state x: 0..9 = 0  operator up effect x += 1  goal x == n\n"


def test_json_holds_the_plan_and_the_work(command, gallery):
    ran = command("run", gallery / "hanoi.srch", "-p", "n=2", "-s", "bfs", "--json")
    answer = ran.json
    assert {"expanded", "generated", "seconds", "peak_mb"} <= answer.pop("stats").keys()
    assert answer.pop("plan") == ["move(1, B)", "move(2, C)", "move(1, C)"]
    assert (ran.code, answer["status"], answer["solver"], answer["cost"]) == (0, "optimal", "bfs", 3)


def test_json_keys_an_array_by_its_indexes_as_written(command, write):
    model = write("enum Side = {Up}  var p[product(0..0, 1..1)]: {(1, 2)}  var side: Side  var on: {true}")
    assert command("run", model, "--json").json["solution"] == {
        "p": {"(0, 1)": [1, 2]},
        "side": "Up",
        "on": True,
    }


def test_json_writes_decimals_exactly(command, write):
    model = write("state x: 0..1 = 0  operator up effect x += 1 cost 1234567890.12345678  goal x == 1")
    assert command("run", model, "--json").json["cost"] == Decimal("1234567890.12345678")


def test_json_names_the_starts_when_there_are_several(command, write):
    model = write("state x: 0..4  initially x % 2 == 1  operator go(d: {-1, 1}) effect x += d  goal x == 2")
    answer = command("run", model, "--all", "--json").json
    pairs = zip((start["x"] for start in answer["initials"]), answer["plans"], strict=True)
    assert dict(pairs) == {1: ["go(1)"], 3: ["go(-1)"]}
    assert answer["initial"] == answer["initials"][0]


def test_parameters_come_from_expressions_files_and_data(command, write):
    model = write(
        'param text = "" param k = 0'
        + COUNTER.replace("param", " param").replace("== n", "== n + k + len(text)")
    )
    text, data = write("ab", "text.txt"), write('{"n": 9, "k": 1}', "data.json")
    assert (
        command("run", model, "-p", "n=2*2", "-p", f"text=@{text}", "--data", data, "--json").json["cost"]
        == 7
    )


@pytest.mark.parametrize(
    ("arguments", "code", "status"),
    [
        (["-p", "n=10"], 1, "unsolvable"),
        (["--time-limit", "0"], 3, "unknown"),
        (["--memory-limit", "1"], 3, "unknown"),
        (["-p", "m=1"], 2, "error"),
        (["-p", "n"], 2, "error"),
        (["-p", "n=@missing.txt"], 2, "error"),
        (["-s", "bsf"], 2, "error"),
        (["--all", "--count"], 2, "error"),
        (["--seed", "x"], 2, "error"),
        (["--nonsense"], 2, "error"),
    ],
)
def test_statuses_and_exit_codes(command, write, arguments, code, status):
    ran = command("run", write(COUNTER), *arguments, "--json")
    assert (ran.code, ran.json["status"], ran.err) == (code, status, "")
    ran = command("run", write(COUNTER), *arguments)
    assert ran.code == code
    assert f"{status}:" in (ran.err if status == "error" else ran.out)


def test_an_error_in_json_has_its_place(command, write):
    model = write(COUNTER + "goal  nn == 2")
    error = command("run", model, "--json").json["error"]
    assert (error["file"], error["line"], error["column"]) == (str(model), 2, 7)
    assert "nn" in error["message"]


def test_a_crash_is_an_internal_error_without_a_traceback(command, write, monkeypatch):
    monkeypatch.setattr(srch.Model, "solve", lambda *_, **__: 1 // 0)
    ran = command("run", write(COUNTER), "--json")
    assert (ran.code, ran.json["status"], ran.err) == (70, "error", "")


def test_test_goes_on_past_a_broken_file(command, write, tmp_path):
    broken, wrong = write("goal (", "a.srch"), write(COUNTER + "expect cost 3", "b.srch")
    right = write(COUNTER + "expect cost 2", "deep/c.srch")
    write("goal (", ".hidden/d.srch")
    ran = command("test", tmp_path, "--json")
    assert (ran.code, ran.json["passed"], ran.json["failed"], ran.json["errors"]) == (2, 1, 1, 1)
    assert [command("test", path).code for path in (broken, wrong, right)] == [2, 1, 0]
    assert "The optimum is 2, not 3." in command("test", wrong).out
    skipped = command("test", right, "-s", "dfs")
    assert (skipped.code, skipped.out.splitlines()[-1]) == (0, "1 skipped in 1 file")


def test_test_refuses_an_empty_folder_and_a_broken_model_that_expects_nothing(command, write, tmp_path):
    assert command("test", tmp_path).code == 2
    assert command("test", write(COUNTER + "goal y == 1")).code == 2


def test_explore(command, write):
    found = command("explore", write(COUNTER), "--json").json
    assert (found["states"], found["transitions"], found["depth"], found["complete"]) == (10, 9, 9, True)
    assert command("explore", write("var x: 1..2")).code == 2


def test_examples_are_listed_and_copied_but_never_over_a_users_text(command, gallery, tmp_path):
    names = [example["name"] for example in command("examples", "--json").json["examples"]]
    assert names == sorted(path.stem for path in gallery.glob("*.srch"))
    assert command("examples", "--to", tmp_path).code == 0
    copy = tmp_path / "hanoi.srch"
    assert command("test", copy).code == 0
    copy.write_text("mine")
    assert command("examples", "hanoi", "--to", tmp_path).code == 2
    assert copy.read_text() == "mine"
    assert "`hanoi`" in command("examples", "hanio").err


def test_version(command):
    assert command("--version") == (0, f"srch {srch.__version__}\n", "")
