"""`srch check` and `Model.check`. SRCH_SEEDS lengthens the run."""

import os
from collections import Counter

import pytest

import srch
from analysis.puzzles import Truth, shuffler
from random_models import planning_model
from search.support import running

SEEDS = int(os.environ.get("SRCH_SEEDS", "80"))
FIFTEEN = "start=[[11, 9, 4, 15], [1, 3, 0, 12], [7, 5, 8, 6], [13, 2, 10, 14]]"


def verdicts(text, speed="python"):
    """The report on a model that meets no fault, after checking it against brute force."""
    model = srch.loads(text)
    problem, truth = model.problem, Truth(model.problem)
    with running(speed):
        report = model.check()
    assert not report.faults and not (report.unsolvable and truth.goals)
    assert len(truth.steps) <= (report.size_by_invariants or report.size).value
    applied = {problem.operators[step[0]].name for steps in truth.steps.values() for step in steps}
    idle = {each.name for each in problem.schemas} - applied
    assert {each.name for each in report.never_apply} <= idle
    if report.complete:
        assert (report.visited, len(report.never_apply)) == (len(truth.steps), len(idle))
    for (_, verdict, found), estimate in zip(report.heuristics, problem.estimates, strict=False):
        value = truth.evaluator.estimate
        sound = all(value(estimate, state) <= cost for state, cost in truth.remaining.items())
        assert sound == (verdict != "faulty") or (verdict == "undecided" and not report.complete)
        if found:
            state = found.state.codes
            assert found.estimate == problem.amount(value(estimate, state)) > found.remaining
            assert found.exact and found.remaining == problem.amount(truth.remaining[state])
    return report


def test_against_brute_force():
    seen = Counter()
    for seed in range(SEEDS):
        model = planning_model(seed)
        if model.fault:
            report = srch.loads(model.text).check()
            seen["fault"] += 1
            assert report.faults and report.status == "failed", model.text
            continue
        report = verdicts(model.text, "native" if seed % 40 == 1 else "python")
        assert report.visited == model.states
        assert {each.name: each.verdict != "faulty" for each in report.heuristics} == model.admissible
        seen.update(each.verdict for each in report.heuristics)
    assert all(seen[kind] for kind in ("consistent", "admissible", "faulty", "fault"))


def test_a_space_that_is_only_partly_listed(force):
    force("impatient")
    noise = "\nstate noise: 0..29 = 0 operator hum effect noise += 1"
    reports = [verdicts(shuffler(seed) + noise) for seed in range(SEEDS // 4)]
    assert any(each.counterexample for report in reports if not report.complete for each in report.heuristics)


def test_manhattan_is_refuted_on_an_open_field(command, gallery):
    arguments = ["check", gallery / "maze.srch", "-p", r'maze="S...\n....\n...T"']
    ran = command(*arguments, "--json")
    assert (ran.code, ran.json["status"], ran.json["states"]) == (1, "failed", 12)
    found = {"estimate": 50, "remaining": 38, "exact": True, "state": {"at": [0, 0]}, "path": []}
    assert ran.json["heuristics"] == [
        {"name": "octile", "verdict": "consistent"},
        {"name": "manhattan", "verdict": "faulty", "counterexample": found},
    ]
    assert "it gives 50, but the true remaining cost is 38" in command(*arguments).out


def test_a_space_too_large_to_list(command, gallery, write, force):
    force("impatient")
    extra = """
        heuristic double = 2 * sum(distance(p, home[tile[p]]) for p in Cell if tile[p] != 0)
        guide near = blank[0]
        operator cheat pre tile[blank] == 3 effect blank := (0, 0)
        operator never(k: 1..3) pre k > 5 effect blank := (0, 0)
    """
    ran = command("check", write((gallery / "sliding.srch").read_text() + extra), "-p", FIFTEEN, "--json")
    report = ran.json
    assert [each["verdict"] for each in report["heuristics"]] == ["consistent", "consistent", "faulty"]
    found = report["heuristics"][2]["counterexample"]
    assert (found["estimate"], found["remaining"], len(found["path"]) >= 40) == (2, 1, True)
    assert [each["name"] for each in report["never_apply"]] == ["cheat", "never"]
    assert [each["formula"] for each in report["size"]["factors"]] == ["16^16", "16"]
    assert (report["size"]["value"], report["size_by_invariants"]["value"]) == (16**17, 20_922_789_888_000)
    assert (ran.code, report["guides"], "states" in report) == (1, ["near"], False)


def test_each_reachable_fault_comes_with_its_path(command, write):
    text = """
        state x: 0..5 = 0
        operator up effect x += 1
        operator leap effect x := 0 cost 6 // abs(x - 2)
        goal [false, false, false, true][x]
        heuristic h = [0, 0, 0][x]
        guide g = 1 // (x - 1)
    """
    ran = command("check", write(text), "--json")
    paths = {each["line"]: len(each["path"]) for each in ran.json["faults"]}
    assert (ran.code, paths, ran.json["heuristics"][0]["verdict"]) == (
        1,
        {4: 2, 5: 4, 6: 3, 7: 1},
        "undecided",
    )
    assert "It is reached in 2 steps: up, up" in command("check", write(text)).out


def test_a_fault_among_the_initial_states(command, write):
    ran = command("check", write("state x: 0..2 initially 2 // x > 0 operator up effect x += 1 goal x == 2"))
    assert ran.code == 1 and "divides by zero" in ran.out


@pytest.mark.parametrize(("cells", "figure"), [(3, {"value": 1000}), (5000, {"about": "1.00e5000"})])
def test_a_constraint_model_has_only_a_size(command, write, cells, figure):
    path = write(f"var x[1..{cells}]: 0..9 constraint x[1] > 0")
    ran = command("check", path, "--json")
    assert (ran.code, ran.json["status"]) == (0, "ok") and figure.items() <= ran.json["size"].items()
    assert f"10^{cells} = " in command("check", path).out


def test_errors_and_limits(command, write, gallery):
    ran = command("check", write("state x: 0..1 = 0 goal y == 1"), "--json")
    assert (ran.code, ran.json["status"], ran.json["error"]["line"]) == (2, "error", 1)
    budget = srch.Budget()
    budget.interrupted = True
    report = srch.load(gallery / "sliding.srch").check(budget=budget)
    assert (report.status, report.complete, report.heuristics[0].verdict) == ("unknown", False, "undecided")
