"""The seam for tests: the source and the list of paths agree, and forcing a path has its effect."""

import ast
import sys
from pathlib import Path

import pytest

import srch
from srch.native.pace import PAUSED, Pacer
from srch.search.records.pruning import MovePruning
from srch.system.budget import Budget
from srch.system.paths import PATHS, forcing, threshold
from srch.system.pool import Threads

PERMUTATIONS = "var x[1..5]: 1..5  constraint alldifferent(x)"
PIGEONS = "var x[1..6]: 1..5  constraint x[a] != x[b] for a in 1..6 for b in 1..6 if a < b"
GRID = """
state x, y: 0..4 = 0
operator right effect x += 1
operator up effect y += 1
goal x == 4 and y == 4
"""


def thresholds_in(node):
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return {call for call in calls if isinstance(call.func, ast.Name) and call.func.id == "threshold"}


@pytest.fixture(scope="module")
def modules():
    texts = {path: path.read_text("utf-8") for path in Path(srch.__file__).parent.rglob("*.py")}
    return {path: ast.parse(text) for path, text in texts.items() if "threshold(" in text}


def test_the_source_names_every_path_and_no_other(modules):
    calls = [call for tree in modules.values() for call in thresholds_in(tree)]
    assert all(call.keywords for call in calls)
    assert {keyword.arg for call in calls for keyword in call.keywords} == set(PATHS)


def test_no_threshold_is_read_at_import(modules):
    """A path that is forced later would never reach it."""
    for path, tree in modules.items():
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        in_bodies = {call for function in functions for line in function.body for call in thresholds_in(line)}
        assert thresholds_in(tree) == in_bodies, path


def test_forcing_nests_and_ends():
    with forcing("large"):
        with forcing("split"):
            assert (threshold(9, large=1), threshold(9, split=2), threshold(9, derived=3)) == (1, 2, 9)
        assert threshold(9, split=2) == 9
    assert threshold(9, large=1) == 9
    with pytest.raises(ValueError, match="huge"), forcing("huge"):
        pass


class Quotas:
    """A step that notes its largest quota."""

    def __init__(self):
        self.largest = 0

    def step(self, quota):
        self.largest = max(self.largest, quota)
        return PAUSED


def calls_of(function, action):
    """How often the action calls a Python function, on this thread."""
    entered = []
    before = sys.getprofile()
    sys.setprofile(lambda frame, event, _: event == "call" and entered.append(frame.f_code))
    try:
        action()
    finally:
        sys.setprofile(before)
    return entered.count(function.__code__)


def is_compiled(is_slow):
    return not calls_of(Quotas.step, Pacer(Quotas().step, Budget(), 0.1, is_slow=is_slow).slice)


def takes_single_steps():
    quotas = Quotas()
    pacer = Pacer(quotas.step, Budget(), float("inf"))
    for _ in range(50):
        pacer.slice()
    return quotas.largest == 1


def count_on_two_threads():
    assert srch.loads(PERMUTATIONS).solve("ac3", find="count", threads=2).count == 120


# For each path, something that is true only when it is taken.
SIGNS = {
    "python": lambda: not is_compiled(is_slow=True),
    "native": lambda: is_compiled(is_slow=False),
    "derived": lambda: srch.loads(PIGEONS).solve().solver == "cpsat",
    "split": lambda: calls_of(Threads.__init__, count_on_two_threads),
    "large": lambda: srch.loads(PERMUTATIONS).solve("ac3").stats["assignments"] > 4,  # it halves domains
    "forgetful": lambda: calls_of(MovePruning.refuse, lambda: srch.loads(GRID).solve("idastar")),
    "reduced": lambda: srch.loads(GRID).solve().reductions,
    "stepwise": takes_single_steps,
    "impatient": lambda: srch.loads(PERMUTATIONS).solve("ac3", trace=True, find="count").trace.cut,
}


@pytest.mark.parametrize("path", PATHS)
def test_a_forced_path_is_taken(path):
    assert not SIGNS[path]()
    with forcing(path):
        assert SIGNS[path]()
