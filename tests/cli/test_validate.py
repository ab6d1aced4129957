"""`srch validate`: what `run` prints is valid, and what is corrupted is judged as brute force judges it."""

import io
from itertools import product
from random import Random

import pytest

import srch
from random_models import ENDLESS, constraint_model, planning_model
from srch.problem.values import written

STRINGS = r"""
const Word = ["a|b", "#", "say \"hi\"", "(", "]x", "it's", "'", "a, b", " ", "", "x\ny", "\\n",
    "é", "+1", "1", "ESC"]
""".replace("ESC", "\x1b\u2028")


@pytest.fixture
def judge(command, write):
    return lambda model, text, *options: command("validate", model, write(text, "plan.txt"), *options)


@pytest.mark.parametrize("seed", range(30))
def test_what_run_prints_for_a_random_model_is_valid(seed, command, write, judge):
    for truth in planning_model(seed), constraint_model(seed):
        if not truth.solvable or getattr(truth, "fault", False):
            continue
        model = write("\n".join(line for line in truth.text.split("\n") if not line.startswith("show")))
        listing = ["--all"] if truth.count != ENDLESS and truth.count < 50 else []
        for options in [], ["--json"], listing, [*listing, "--json"]:
            printed = command("run", model, *options).out
            ran = judge(model, printed, "--json")
            assert ran.code == 0, printed + ran.out
            assert ran.json.get("gap", 0) == 0 and ran.json.get("cost") == truth.cost


@pytest.mark.parametrize(
    "name",
    sorted(
        {
            "blocks",
            "box",
            "graph",
            "hanoi",
            "job_shop",
            "map_colouring",
            "maze",
            "missionaries",
            "monkey",
            "movingai",
            "pacman_dots",
            "pancakes",
            "queens",
            "romania",
            "route",
            "salesman",
            "send_more",
            "sliding",
            "sokoban",
            "sudoku",
        }
    ),
)
def test_what_run_prints_for_the_gallery_is_valid(name, gallery, command, judge):
    model = gallery / f"{name}.srch"
    assert judge(model, command("run", model, "--json").out).code == 0
    ran = judge(model, command("run", model).out)
    if name in ("box", "queens", "salesman", "send_more"):  # their `show` is not their variables
        assert ran.code == 2 and "srch run --json" in ran.err
    else:
        assert ran.code == 0, ran


@pytest.mark.parametrize("seed", range(40))
def test_corrupted_plans_are_judged_as_brute_force_judges_them(seed):
    truth, rng = planning_model(seed), Random(seed)
    if truth.fault or not truth.solvable:
        truth = next(
            m for m in map(planning_model, range(500 + seed * 9, 9999)) if m.solvable and not m.fault
        )
    model = srch.loads(truth.text)
    plan = model.solve().plan
    values = model.problem.decode(plan.initial.codes)
    head = "initial " + ", ".join(f"{name} = {written(value)}" for name, value in values.items())
    start = tuple(written(v) for x in values.values() for v in (x.values() if isinstance(x, dict) else [x]))
    pool = [operator.label for operator in model.problem.operators] or ["nothing"]
    for _ in range(6):
        labels, at = list(plan.labels), rng.randint(0, len(plan))
        labels[at : at + rng.randint(0, 1)] = rng.choices(pool, k=rng.randint(0, 2))
        state, cost, failing = start, 0, None
        for number, label in enumerate(labels, 1):
            steps = {step[0]: step[1:] for step in truth.steps[state]}
            if label not in steps:
                failing = number
                break
            state, cost = steps[label][0], cost + steps[label][1]
        validation = model.validate("\n".join([head, *labels]))
        assert validation.valid == (failing is None and state in truth.goals)
        assert (validation.answer.step, validation.answer.line) == (failing, failing and failing + 1)
        if validation.valid:
            assert (validation.answer.cost, validation.optimum.best) == (cost, truth.cost)


@pytest.mark.parametrize(
    "text",
    [
        "move(1,B)\n\n  move( 2 , C ) ;\nmove(1, C),  # done\n",
        "1) move(1, b)\n2: MOVE(2, C)\nStep 3 move(1, 'C')",
        "; by a planner\n(move 1 b)\n(move 2 c)\n(move 1 c)\n; cost = 3 (unit cost)",
        "move(1, B), move(2, C); move(1, C).",
        "- move 1 B\n- move 2, C\n- move 1 C // last",
        '```json\n// mine\n["move(1, B)", "move(2, C)", "move(1, C)"]\n```',
        "move(1, B)\r\nmove(2, C)\r\nmove(1, C)\r\n".encode("utf-16"),
    ],
)
def test_forgiven_forms(text, gallery, judge):
    assert judge(gallery / "hanoi.srch", text, "-p", "n=2")[:2] == (
        0,
        "valid: cost 3, 3 steps; this is optimal\n",
    )


@pytest.mark.parametrize(
    "rest",
    [
        "state at: 0..len(Word) = 0 state w: Word "
        "operator start(s: Word) pre at < len(Word) and s == Word[at] "
        "effect at += 1, w := s goal at == len(Word) show w",
        "var w[i: Word]: {i} var v[r: 0..3, c: 0..3]: {Word[4 * r + c]}",
        'var w[r: 0..1, c: 0..1]: {["#", "[", "|", "\'"][2 * r + c]} var p[r: 0..1, c: 0..r]: {(Word[r], c)}',
        "var b[r: 0..2, c: 0..50]: bool constraint b[r, c] == (r < c % 4) for (r, c) in keys(b)",
        "var b[r: 0..2, c: 0..3]: bool constraint b[r, c] == (r == c) for (r, c) in keys(b) show b",
        "state x: 0..2 = 0 operator end effect x := 1 operator go(s: [(1..9) - {4}, {2, 1}]) pre x == 1 "
        "effect x := 2 cost 2.5 goal x == 2",
    ],
)
def test_awkward_values_round_trip(rest, command, write, judge):
    model = write(STRINGS + rest)
    for options in [], ["--json"]:
        printed = command("run", model, *options)
        assert printed.code == 0 and judge(model, printed.out).code == 0, printed


def test_sets_in_any_order_and_strings_without_quotes(write, judge):
    model = write(
        'state x: 0..1 = 0 operator go(s: subsets(1..3, 2), t: ["Old Town"]) effect x := 1 goal x == 1'
    )
    assert judge(model, "go({3,1}, old town)").code == 0


def test_a_failing_step_is_named_with_its_line_and_values(gallery, judge):
    report = judge(gallery / "hanoi.srch", "# mine\nmove(1, C)\n\nmove(2, C)\nnonsense", "--json")
    (reason,) = report.json["reasons"]
    assert (report.code, report.json["step"], report.json["line"]) == (1, 2, 4)
    assert reason["loop_values"] == {"e": "1"} and reason["values"]["on[1]"] == "C" and reason["line"] == 12


def test_unmet_goals_and_distance_from_the_optimum(gallery, judge):
    ran = judge(gallery / "hanoi.srch", "move(1, C)", "-p", "n=2")
    assert ran.code == 1 and "for d = 2, where on[2] = A" in ran.out and "short of the goal" in ran.out
    assert (
        "1 above the optimum of 1" in judge(gallery / "hanoi.srch", "move(1,B)\nmove(1,C)", "-p", "n=1").out
    )


def test_an_unproved_optimum_is_not_claimed(gallery):
    model = srch.load(gallery / "hanoi.srch", {"n": 1})
    optimum = model.validate("move(1, C)", budget=Stopping()).optimum
    assert (optimum.best, optimum.proved, optimum.reason) == (1, False, "Time.")


class Stopping(srch.Budget):
    """It runs out as soon as a solver starts."""

    def check(self):
        if self.conditions:
            raise srch.LimitReached("Time.")


def test_several_starts(write, judge):
    model = write("state x: 0..3 state y: 0..1 = 0 initially x < 3 operator up effect x += 1 goal x == 3")
    assert "`initial x = 0`" in judge(model, "up").err
    assert "1 above the optimum" in judge(model, "initial x = 1\nup\nup").out
    for start in "x = 3", "x = 7", "x = 2, y = 1":
        assert judge(model, f"initial {start}\nup", "--json").json["step"] == 0


@pytest.mark.parametrize(
    "text",
    [
        "column = [2, 4, 1, 3]",
        "column = {\n 4: 3, 1: 2,\n 2: 4, 3: 1,\n};",
        "column[1] = 2, Column[2]=4\n\n# more\ncolumn[3] := 1\ncolumn[4]: 3",
        "column = 2 4 1 3",
        '{"column": [2, 4, 1, 3]}',
    ],
)
def test_forms_of_an_assignment(text, gallery, judge):
    assert judge(gallery / "queens.srch", text, "-p", "n=4")[:2] == (0, "valid: every constraint holds\n")


def test_every_assignment_is_judged_rightly():
    model = srch.loads(
        "var x[1..3]: 0..2 constraint x[i] <= x[i + 1] for i in 1..2 constraint x[2] > 0 maximize 6 // x[2]"
    )
    for x in product(range(4), repeat=3):
        validation = model.validate(f"x = {list(x)}")
        broken = [{"i": str(i + 1)} for i in range(2) if x[i] > x[i + 1]]
        assert validation.valid == (max(x) < 3 and not broken and x[1] > 0)
        if max(x) < 3 and x[1] > 0 and broken:
            assert [dict(reason.loop_values) for reason in validation.answer.reasons] == broken
        if validation.valid:
            assert validation.as_dict()["gap"] == 6 - 6 // x[1]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("hanoi", "move(1, C)\nmove(2, B", "plan.txt:2:1"),
        ("hanoi", "move(" + "(" * 5000, "nested"),
        ("hanoi", '{"plan": [1]}', "list of strings"),
        ("hanoi", '{"plan": [', "not JSON"),
        ("hanoi", "optimal: 1 solution, cost 7", "holds no answer"),
        ("hanoi", "move(1, C)\n... | 70 more steps", "cut short"),
        ("queens", "column = [1, 2]", "list of 8 values"),
        ("queens", "column[1] = 1\ncolumn[1] = 2", "two different values"),
        ("queens", "column[1] = 1\ncolum[2] = 2", "Did you mean `column`?"),
        ("queens", "colum[2] = 2", "Did you mean `column`?"),
    ],
)
def test_unreadable_answers(name, text, words, gallery, judge):
    ran = judge(gallery / f"{name}.srch", text)
    assert ran.code == 2 and words in ran.err


def test_tables_before_the_answer_are_skipped(command, write, judge):
    for text, options in [
        ("state x: 0..2 operator up effect x += 1 goal x == 2", ["--each-start"]),
        ("state x: 0..2 = 0 operator up effect x += 1 goal x == 2", ["--trace", "-s", "bfs"]),
        ("var x, y: 1..2 constraint x < y", ["--trace", "-s", "ac3"]),
    ]:
        model = write(text)
        assert judge(model, command("run", model, *options).out).code == 0


def test_standard_input(gallery, command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"move(1, C)")))
    assert command("validate", gallery / "hanoi.srch", "-", "-p", "n=1").code == 0


def test_run_keeps_its_answer_when_show_fails(command, write):
    ran = command("run", write("state x: 0..2 = 0 operator up effect x += 1 goal x == 2 show [5, 6][x]"))
    assert ran.code == 2 and "2. up | x = 2" in ran.out and "optimal" in ran.out and "out of range" in ran.err
