"""A trace tells what the real backtracking did, and changes nothing."""

from itertools import cycle, islice, product

import pytest

from random_models import constraint_model
from srch import load, loads
from srch.problem.evaluator import Program
from srch.problem.expr import variables_of
from srch.problem.trace import Backtrack, Choice, Root, Solution
from srch.results import pruning

VARIANTS = (
    "ac3",
    "backtrack",
    "backtrack:forward-checking",
    "ac3:least-constraining",
    "backtrack:most-constrained",
)


def counts(result):
    report = result.as_dict()
    report["stats"] |= {"seconds": 0, "peak_mb": 0}
    return {key: value for key, value in report.items() if key not in ("trace", "traced")}


@pytest.mark.parametrize(("seed", "variant"), list(zip(range(60), cycle(VARIANTS))))
def test_on_random_models(seed, variant):
    model = loads(constraint_model(seed).text)
    result = model.solve(variant, find="all", trace=True)
    assert counts(result) == counts(model.solve(variant, find="all"))
    if result.trace.cut:
        return
    events = result.trace.events
    assert sum(isinstance(event, Choice) for event in events) == result.stats["assignments"]
    assert sum(isinstance(event, Backtrack) for event in events) == result.stats["backtracks"]
    found = set()
    for event, domains in result.trace.replay():
        if isinstance(event, Solution):
            assert [list(domain) for domain in domains] == [[code] for code in event.state]
            found.add(event.state)
        elif isinstance(event, Root | Choice) and event.pruning.wiped_out is not None:
            assert not domains[event.pruning.wiped_out]
    assert found >= {tuple(solution.codes) for solution in result.solutions}


def test_forward_checking_on_four_queens(gallery):
    steps = (
        load(gallery / "queens.srch", {"n": 4})
        .solve("backtrack:forward-checking", trace=True)
        .as_dict()["trace"]
    )
    assert (steps[1]["variable"], steps[1]["value"]) == ("column[1]", 1)
    assert steps[1]["pruned"] == {"column[2]": [1, 2], "column[3]": [1, 3], "column[4]": [1, 4]}
    assert (steps[2]["value"], steps[2]["wiped_out"]) == (3, "column[3]")
    assert [step["variable"] for step in steps if step["event"] == "backtrack"] == ["column[3]", "column[2]"]
    assert list(steps[-1]["solution"]["column"].values()) == [2, 4, 1, 3]


def test_a_cut_run_goes_on(gallery, force):
    force("impatient")
    result = load(gallery / "queens.srch", {"n": 8}).solve("ac3", find="count", trace=True)
    assert result.trace.cut and result.count == 92


@pytest.mark.parametrize("solver", ["python-constraint", "cpsat", "anneal"])
def test_other_solvers_show_improving_solutions(solver):
    result = loads("var x, y: 0..5 constraint x != y maximize 2 * x + y").solve(solver, trace=True)
    costs = [event.cost for event in result.trace.events]
    assert costs == sorted(set(costs)) and costs[-1] == 14
    assert "only solutions" in result.trace.note


@pytest.mark.parametrize(("seed", "variant"), list(zip(range(60), cycle(VARIANTS))))
def test_every_reason_holds_by_brute_force(seed, variant, monkeypatch):
    if seed % 2:  # small models are otherwise never reasoned on by their bounds
        monkeypatch.setattr(pruning, "_MOST_COMBINATIONS", 1)
        monkeypatch.setattr(pruning, "_MOST_SINGLY", 1)
    trace = loads(constraint_model(seed).text).solve(variant, trace=True).trace
    for step in islice(pruning.reasoned(trace), 30):
        left = list(step.before)
        for reason in [*step.reasons, *step.clashes]:
            for at, lost in reason.lost.items():
                if reason.condition:
                    scope = variables_of([reason.condition.expr])
                    known = left if reason.needed or reason.remark else reason.causes
                    known = (dict(enumerate(known)) if known is left else known) | {at: lost}
                    holds = Program([reason.condition.expr], scope)
                    states = product(*(known.get(each.index, each.domain) for each in scope))
                    assert not any(holds(state)[0] for state in islice(states, 2000))
                    assert all(
                        not left[cause] - values for cause, values in reason.causes.items() if left[cause]
                    )
                if reason in step.reasons:
                    left[at] -= lost
        assert left == list(step.after)


@pytest.mark.parametrize(
    ("name", "params", "variant"),
    [
        ("sudoku", {}, "ac3"),
        ("sudoku", {}, "backtrack:forward-checking"),
        ("queens", {"n": 6}, "backtrack"),
        ("queens", {"n": 6}, "ac3"),
        ("map_colouring", {}, "ac3"),
        ("send_more", {}, "ac3"),
    ],
)
def test_the_textbook_models_leave_nothing_unexplained(gallery, name, params, variant):
    steps = list(pruning.reasoned(load(gallery / f"{name}.srch", params).solve(variant, trace=True).trace))
    reasons = [reason for step in steps for reason in (*step.reasons, *step.clashes)]
    assert reasons and all(reason.condition or "to beat" in reason.remark for reason in reasons)
    failures = [step for step in steps if isinstance(step.event, Choice) and step.event.pruning.failed]
    assert all(step.clashes or step.event.pruning.wiped_out is not None for step in failures)


def test_a_refused_queen_names_her_attacker(command, gallery):
    options = "run", gallery / "queens.srch", "-p", "n=4", "-s", "backtrack", "--trace"
    assert "fails: breaks falling, since column[1] = 1" in command(*options).out
    [reason] = command(*options, "--json").json["trace"][2]["reasons"]
    assert (reason["name"], reason["because"]) == ("columns", ["column[1]"])
    assert reason["rules_out"] == {"column[2]": [1]}


def test_a_list_has_no_values_past_its_end(write, command):
    path = write('var w: lists({"a", "b"}, 3) constraint len(w) == 1 or len(w) == 2 constraint "a" not in w')
    table = command("run", path, "-s", "backtrack", "--trace").out
    assert "w[1] is past the end" in table and "w[1] = a" not in table and "w[2]" not in table
    steps = load(path).solve("ac3", trace=True).as_dict()["trace"]
    assert [set(step["pruned"]) for step in steps[:2]] == [{"len(w)", "w[0]"}, set()]
    assert "[1 b - -]" in command("run", path, "-s", "dfs", "--trace").out
