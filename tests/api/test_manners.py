"""What the library takes, and how it behaves inside someone else's program."""

import dataclasses
import decimal
import enum
import re
import subprocess
import sys
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pandas as pd
import pytest

import srch

Peg = enum.Enum("Peg", "A B")
Size = enum.IntEnum("Size", {"LARGE": 7})
ROADS = [{"to": "x", "km": 1}, {"to": "y", "km": 2}]
Road = dataclasses.make_dataclass("Road", ["to", "km"])


@pytest.mark.parametrize(
    ("default", "given", "expected"),
    [
        ("1", np.int8(3), 3),
        ("true", np.False_, False),
        ("0.5", np.float32(0.1), decimal.Decimal("0.1")),
        ("0.5", np.float64(0.1), decimal.Decimal("0.1")),
        ("1", np.array(4), 4),
        ("[[1]]", np.arange(4).reshape(2, 2), [[0, 1], [2, 3]]),
        ('["a"]', np.array(["x", "y"]), ["x", "y"]),
        ("{1}", {np.int64(2)}, {2}),
        ("[1]", (n for n in (1, 2)), [1, 2]),
        ("(1, 1)", namedtuple("At", "x y")(np.int64(1), 2), (1, 2)),
        ("A", Peg.B, "B"),
        ("{A: 1}", {Peg.B: Size.LARGE}, {"B": 7}),
        ("[1]", pd.Series([5, 6]), [5, 6]),
        ('{"a": 1}', pd.Series({"x": 5}), {"x": 5}),
        ("[]", pd.DataFrame(ROADS), ROADS),
        ("[]", pd.DataFrame(ROADS).set_index("to"), ROADS),
        ("[]", [Road(**road) for road in ROADS], ROADS),
    ],
)
def test_values_in_and_out(default, given, expected):
    model = srch.loads(f"enum P = {{A, B}}  param p = {default}  var x: 0..0", {"p": given})
    for each in (model, model.with_params({})):
        assert each.evaluate("p", each.solve().solution) == expected


def test_numpy_options_and_starts(gallery):
    model = srch.load(gallery / "sliding.srch")
    start = {"tile": np.array([[1, 2, 3], [4, 5, 6], [7, 0, 8]]), "blank": np.array([2, 1])}
    assert model.solve(start=start, seed=np.int64(1), time_limit=np.float32(60)).cost == 1


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize("bad", [3.5j, b"x", object(), [None], {1: 2}, {"n": LOOP}, {"n": pd.NA}], ids=type)
def test_wrong_arguments_raise_our_errors(bad, gallery):
    path = gallery / "hanoi.srch"
    model = srch.load(path)
    calls = [
        lambda: srch.load(bad),
        lambda: srch.load(path, bad),
        lambda: srch.loads(bad),
        lambda: srch.read_text(bad),
        lambda: srch.read_data(bad),
        lambda: srch.convert(bad),
        lambda: srch.compare(bad),
        lambda: srch.compare(path, bad),
        lambda: srch.compare(path, "bfs", sweep=bad),
        lambda: srch.compare(path, "bfs", on_run=bad),
        lambda: list(srch.check_expectations(bad)),
        lambda: srch.Budget(bad),
        lambda: srch.Budget(on_progress=bad),
        lambda: model.solve(bad),
        lambda: model.with_params(bad),
        lambda: model.plans(start=bad),
        lambda: model.validate(bad),
        lambda: model.evaluate("1", bad),
        lambda: model.evaluate(bad, model.solve().final),
        lambda: model.space.successors(bad),
        lambda: model.space.apply(model.solve().final, bad),
        lambda: model.space.estimate(model.solve().final, bad),
        lambda: model.state_graph(bad),
        *(
            lambda name=name: model.solve(**{name: bad})
            for name in (
                "find",
                "start",
                "budget",
                "time_limit",
                "heuristic",
                "weight",
                "seed",
                "on_answer",
                "x",
            )
        ),
    ]
    for call in calls:
        with pytest.raises((srch.UsageError, srch.ModelError)):
            call()


def test_the_callers_decimal_context_neither_matters_nor_changes():
    text = "state x: 0..3 = 0  operator up effect x := x + 1 cost 1234.5678 * 1.5  goal x == 3"
    with decimal.localcontext(
        decimal.Context(prec=2, traps=[decimal.Inexact, decimal.FloatOperation])
    ) as own:
        before = repr(own)
        model = srch.loads(text)
        result = model.solve("astar", weight=1.25)
        assert result.cost == decimal.Decimal("5555.5551")
        assert result.plan[0].cost == next(model.plans())[0].cost == decimal.Decimal("1851.8517")
        assert repr(decimal.getcontext()) == before


SCRIPT = """
import gc, os, random, signal, sys, threading
def settings():
    return (signal.getsignal(signal.SIGINT), sys.getrecursionlimit(), gc.get_threshold(), gc.isenabled(),
            gc.get_freeze_count(), sys.get_int_max_str_digits(), threading.stack_size(), os.getcwd(),
            dict(os.environ), random.getstate(), threading.active_count())
before = settings()
from srch import *
assert load(sys.argv[1], {"n": 11}).solve("bfs").cost == 2047
queens = load(sys.argv[2])
assert all(queens.solve(solver).solution for solver in ("cpsat", "anneal"))
assert settings() == before
unfinished = queens.solutions("python-constraint")
next(unfinished)
"""


def test_it_is_silent_changes_nothing_and_lets_python_exit(gallery):
    line = [sys.executable, "-c", SCRIPT, gallery / "hanoi.srch", gallery / "queens.srch"]
    ran = subprocess.run(line, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


def test_threads_on_one_model_and_on_several(gallery, force):
    hanoi, queens = (srch.load(gallery / name) for name in ("hanoi.srch", "queens.srch"))
    five = hanoi.with_params({"n": 5})
    states = [step.state for step in five.solve().plan]
    jobs = [
        lambda at: five.solve("bfs").cost == 31,
        lambda at: five.solve(start=states[at]).cost == 30 - at,
        lambda at: five.solve("astar", start=states[at]).cost == 30 - at,
        lambda at: hanoi.with_params({"n": at % 4 + 1}).solve("ucs").cost == 2 ** (at % 4 + 1) - 1,
        lambda at: queens.solve("ac3", find="count").count == 92,
        lambda at: len(set(islice(queens.solutions("cpsat"), 3))) == 3,
        lambda at: bool(states[at].show()) and len(five.space.successors(states[at])) == 3,
    ]

    force("native")

    def work(at):
        return jobs[at % len(jobs)](at)

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(3 * len(jobs))))


def test_reprs(gallery):
    model = srch.loads((gallery / "hanoi.srch").read_text(), {"n": 2}, name="hanoi")
    assert repr(model) == "<Model hanoi: planning, variables: 2, steps: 6>"
    assert repr(model.solve("bfs")) == "<Result: optimal by bfs, cost: 3, steps: 3>"


def test_every_public_name_is_listed_and_documented(gallery):
    names = {}
    exec("from srch import *", names)
    assert set(names) - {"__builtins__"} == set(dir(srch)) - {"__version__"} == set(srch.__all__)
    words = set(re.findall(r"\w+", (gallery.parent / "docs" / "python.md").read_text(encoding="utf-8")))
    assert set(srch.__all__) - words == set()


def test_a_watch_or_a_journal_of_the_wrong_type_is_named(gallery):
    with pytest.raises(srch.UsageError, match="`watch` cannot be 3"):
        srch.load(gallery / "hanoi.srch").solve(watch=3)
    with pytest.raises(srch.UsageError, match="`out` cannot be 3"):
        srch.compare(gallery / "hanoi.srch", "bfs", out=3)
