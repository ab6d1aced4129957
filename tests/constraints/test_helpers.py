"""`helper` variables: solutions that differ only in them are one, and they are not shown."""

import json

import pytest

import srch
from random_models import constraint_model
from srch.problem.values import written

COMPOSITES = "var n: 2..20\nhelper a, b: 2..10\nconstraint a * b == n\nconstraint small: n < 20\n"


def cells(solution):
    values = solution.problem.decode(solution.codes).values()
    return tuple(written(v) for each in values for v in (each.values() if isinstance(each, dict) else [each]))


@pytest.mark.parametrize("paths", [("python",), ("python", "large")])
@pytest.mark.parametrize("solver", ["auto", "ac3", "backtrack", "cpsat", "python-constraint", "ucs"])
def test_counts_and_lists_agree_with_brute_force(solver, paths, force, one_child):
    force(*paths)
    for seed in range(15 if solver in ("ac3", "backtrack") else 6):
        truth = constraint_model(seed, small=True, helpers=True)
        model = srch.loads(truth.text)
        result = model.solve(solver, find="all")
        assert (result.count, result.cost) == (truth.count, truth.cost), truth.text
        assert set(map(cells, result.solutions)) == {each[: truth.shown] for each in truth.solutions}, (
            truth.text
        )


@pytest.mark.parametrize("solver", ["auto", "cpsat"])
def test_very_free_helpers_are_not_listed(solver):
    model = srch.loads("var n: 0..2 helper bit[1..60]: bool constraint count(bit) == 29 + n")
    assert model.solve(solver, find="count").count == 3
    assert sorted(each["n"] for each in model.solutions(solver)) == [0, 1, 2]


def test_a_list_may_be_a_helper():
    model = srch.loads("var n: 0..9 helper xs: lists(1..2, 2) constraint sum(xs) == n")
    assert [dict(each) for each in model.solve(find="all").solutions] == [{"n": n} for n in range(5)]


def test_they_are_not_shown_and_need_not_be_given(command, write):
    model = write(COMPOSITES)
    assert "a =" not in command("run", model).out
    assert list(json.loads(command("run", model, "--json").out)["solution"]) == ["n"]
    assert command("validate", model, write("n = 15", "answer.txt")).code == 0
    assert "No values of `a`, `b`" in command("validate", model, write("n = 13", "answer.txt")).out
    assert "`small` is broken" in command("validate", model, write("n = 20", "answer.txt")).out


def test_the_word_is_still_a_name():
    assert srch.loads("const helper = 2 var x: 0..helper helper y: 0..1 constraint x == helper").solve()
