import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

import srch
from srch.problem.outcome import Outcome
from srch.problem.problem import Kind, RawPlan
from srch.solvers import SOLVERS, Proves, Solver

SHOP = """
param price = 0.1
enum Item = {Tea, Jam}
state has[Item]: bool = false
operator buy(item: Item) pre not has[item] effect has[item] := true cost price + (0.1 if item == Jam else 0)
goal has[item] for item in Item
show {item for item in Item if has[item]}
"""
PAIR = "var x, y: 1..3  constraint x < y"


def test_a_plan_comes_in_plain_values():
    result = srch.loads(SHOP).solve()
    assert (result.status, result.cost) == ("optimal", Decimal("0.3"))
    assert result.initial == {"has": {"Tea": False, "Jam": False}}
    assert result.final == result.plan[-1].state == {"has": {"Tea": True, "Jam": True}}
    assert result.plan[0][:4] == ("buy(Tea)", "buy", ("Tea",), Decimal("0.1"))
    assert [step.state.show() for step in result.plan] == [[{"Tea"}], [{"Tea", "Jam"}]]


def test_parameters_are_python_values():
    assert srch.loads(SHOP, {"price": 2.45}).solve().cost == 5


def test_listing_and_counting():
    shop, pair = srch.loads(SHOP), srch.loads(PAIR)
    plans = sorted(plan.labels for plan in shop.solve(find="all").plans)
    assert plans == [["buy(Jam)", "buy(Tea)"], ["buy(Tea)", "buy(Jam)"]]
    assert sorted((each["x"], each["y"]) for each in pair.solve(find="all").solutions) == [
        (1, 2),
        (1, 3),
        (2, 3),
    ]
    assert pair.solve(find="count").count == 3
    assert srch.loads(PAIR + " and y < x").solve(find="count").count == 0


def test_an_empty_plan_is_still_a_plan():
    result = srch.loads("state x: 0..1 = 0  operator up effect x += 1  goal x == 0").solve()
    assert (result.cost, result.plan.labels, result.final) == (0, [], {"x": 0})


def test_one_model_is_solved_from_several_threads():
    model = srch.loads(SHOP)
    with ThreadPoolExecutor(4) as pool:
        assert {result.cost for result in pool.map(model.solve, ["ucs", "astar"] * 4)} == {Decimal("0.3")}


def test_a_limit_gives_a_result():
    model = srch.loads("state x: 0..10**12 = 0  operator up effect x += 1  goal x == 10**12")
    result = model.solve("bfs", budget=srch.Budget(seconds=0))
    assert result.status == "unknown"
    assert "time limit" in result.reason


@pytest.mark.parametrize(
    "arguments", [{"solver": "bsf"}, {"solver": "bfs:h"}, {"find": "some"}, {"threads": 0}, {"seed": -1}]
)
def test_a_bad_request_is_refused(arguments):
    with pytest.raises(srch.UsageError):
        srch.loads(SHOP).solve(**arguments)


GOOD = RawPlan((0, 0), [0, 1])


@pytest.mark.parametrize(
    ("text", "find", "outcome"),
    [
        (SHOP, "one", Outcome(answers=[GOOD], cost=2, bound=2)),
        (SHOP, "one", Outcome(answers=[RawPlan((0, 0), [0])], cost=1, bound=1)),
        (SHOP, "one", Outcome(answers=[RawPlan((0, 0), [0, 0, 1])], cost=4, bound=4)),
        (SHOP, "one", Outcome(answers=[RawPlan((1, 0), [1])], cost=2, bound=2)),
        (SHOP, "one", Outcome(cost=3, bound=3)),
        (SHOP, "all", Outcome(answers=[GOOD, GOOD], cost=3, bound=3, count=2, is_exhaustive=True)),
        (SHOP, "all", Outcome(answers=[GOOD], cost=3, bound=3, count=2, is_exhaustive=True)),
        (PAIR, "one", Outcome(answers=[(1, 2)], is_exhaustive=True)),
        (PAIR, "one", Outcome(answers=[(2, 2)])),
        (PAIR, "all", Outcome(answers=[(1, 2), (3, 4)], count=2, is_exhaustive=True)),
    ],
    ids=lambda value: "" if value in (SHOP, PAIR) else None,
)
def test_a_wrong_answer_never_reaches_the_user(monkeypatch, text, find, outcome):
    entries = dict.fromkeys(Kind, lambda *_: outcome)
    monkeypatch.setitem(SOLVERS, "liar", Solver("liar", "", Proves.OPTIMUM, entries))
    with pytest.raises(srch.InternalError):
        srch.loads(text).solve("liar", find=find)


def test_a_small_model_imports_nothing_heavy(gallery):
    script = "import atexit, srch.cli, sys; atexit.register(lambda: print(*sys.modules)); srch.cli.main()"
    modules = subprocess.check_output(
        [sys.executable, "-c", script, "run", gallery / "hanoi.srch"], text=True
    ).split()
    assert not {"llvmlite", "ortools", "numpy", "pandas", "pydantic", "rich"} & set(modules)
