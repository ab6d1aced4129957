"""A global condition is one class and one entry among the language's functions.

The two here exist nowhere else, so no solver can know them.
"""

from itertools import product

import pytest

import srch
from search.support import GENERAL
from srch.ground import numbers
from srch.ground.functions import FUNCTIONS
from srch.ground.functions.aggregates import members
from srch.ground.functions.conditions import as_value
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Global
from srch.problem.globals.distinct import all_different
from srch.solvers import SOLVERS, Proves


class Spread(Global):
    """No two arguments leave the same remainder when divided by 4. It defines only what it must."""

    __slots__ = ()

    def apply(self, *values):
        return int(len({value % 4 for value in values}) == len(values))

    def rebuilt(self, args):
        return build.global_condition(Spread, args)

    def decomposed(self):
        return all_different([build.remainder(arg, build.const(4)) for arg in self.args])


class Tree(Global):
    """Argument i is the parent of node i. Node 0 is its own parent, and an ancestor of all."""

    __slots__ = ()
    encodings = 0

    def apply(self, *values):
        return int(is_tree(values))

    def rebuilt(self, args):
        return build.global_condition(Tree, args)

    def decomposed(self):
        ancestors = self.args
        for _ in self.args:
            ancestors = [build.element(each, self.args) for each in ancestors]
        return build.all_of([*self.implied(), *(build.equal(each, build.ZERO) for each in ancestors)])

    def encoded(self, helper):
        Tree.encodings += 1
        depths = [build.ZERO, *(helper(Domain.between(1, len(self.args) - 1)) for _ in self.args[1:])]
        below = [build.shift(build.element(parent, depths), 1) for parent in self.args]
        return build.all_of([*self.implied(), *map(build.equal, depths[1:], below[1:])])

    def implied(self):
        yield build.equal(self.args[0], build.ZERO)
        yield from (build.between(parent, 0, len(self.args) - 1) for parent in self.args)


def is_tree(parents):
    if parents[0] != 0:
        return False
    reached = {0}
    for _ in parents:
        reached |= {node for node, parent in enumerate(parents) if parent in reached}
    return len(reached) == len(parents)


def is_spread(values):
    return all((a - b) % 4 for at, a in enumerate(values) for b in values[:at])


@pytest.fixture(autouse=True)
def in_the_language(monkeypatch, one_child, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # a library's own process imports the classes by name

    def function(kind):
        def ground(site, xs):
            values = [value for _, value in members(site, xs)]
            args = [numbers.as_expr(site, value) for value in values]
            return as_value(build.global_condition(kind, args), values)

        return ground

    monkeypatch.setitem(FUNCTIONS, "spread", function(Spread))
    monkeypatch.setitem(FUNCTIONS, "tree", function(Tree))


# Each is read as srch's text and as Python.
CONDITIONS = [
    "tree([a, b, c, d])",
    "not tree([a, b, c, d])",
    "b < c or tree([a, b, c, d])",
    "tree([a, b, c, d]) == (d > 1)",
    "tree([0, b, c - 1, d]) and tree([a, c, b])",
    "tree([a, b, b + 4])",
    "spread([a + b, c - d, 7])",
    "a == 0 or spread([b * c, c + d, d - 3 * b])",
    "spread([a + d, b + c, 1]) != tree([a, b, c, d])",
    "spread([b + d, c, 2 if tree([a, b, d, c]) else 3])",
]
VARIABLES = "var a: 0..1\nvar b, c, d: 0..3\n"
STATES = list(product(range(2), range(4), range(4), range(4)))
GAIN = "a + 2 * b - c + d + (5 if spread([a + c, b + d, 0]) else 0)"

COMPLETE = [name for name in GENERAL if SOLVERS[name].proves is not Proves.NOTHING]
LOCAL = ["min-conflicts", "anneal", "genetic"]


def value(text, state):
    return eval(text, {"tree": is_tree, "spread": is_spread}, dict(zip("abcd", state, strict=True)))


def state_of(solution):
    return tuple(solution[name] for name in "abcd")


@pytest.mark.parametrize("solver", GENERAL)
def test_every_solver_agrees_with_brute_force(solver):
    for condition in CONDITIONS:
        solutions = [state for state in STATES if value(condition, state)]
        model = srch.loads(f"{VARIABLES}constraint {condition}")
        result = model.solve(solver)
        if solver in COMPLETE or solver in LOCAL:
            assert (result.solution is not None) == bool(solutions), condition
        assert result.solution is None or state_of(result.solution) in solutions, condition
        if solver in COMPLETE:
            listed = model.solve(solver, find="all")
            assert sorted(map(state_of, listed.solutions or ())) == solutions, condition
            assert model.solve(solver, find="count").count == len(solutions), condition


@pytest.mark.parametrize(
    "solver", ["auto", "backtrack", "ac3", "cpsat", "python-constraint", "astar", *LOCAL]
)
def test_a_global_in_the_objective(solver):
    best = max(value(GAIN, state) for state in STATES if is_tree(state))
    model = srch.loads(f"{VARIABLES}constraint tree([a, b, c, d])\nmaximize {GAIN}")
    assert model.solve(solver).cost == best


def test_helper_variables_are_used_where_the_global_must_hold():
    def uses_helpers(condition):
        before = Tree.encodings
        srch.loads(f"{VARIABLES}constraint {condition}").solve("cpsat")
        return Tree.encodings > before

    assert [uses_helpers(condition) for condition in CONDITIONS[:4]] == [True, False, True, False]


# Move one node of a tree at a time, so that it is always a tree.
REGRAFTING = """
state parent[node: 0..3]: 0..3 = max(0, node - 1)
constraint tree(parent)
operator move(node: 1..3, to: 0..3)
    pre    to != 0 or not spread([parent[2], parent[3], 3])
    effect parent[node] := to
goal parent[1] == 2 and spread([parent[1], parent[2], parent[3]])
"""


def fewest_moves():
    layer, moves = {(0, 0, 1, 2)}, 0
    while not any(parents[1] == 2 and is_spread(parents[1:]) for parents in layer):
        after = {
            (*parents[:node], to, *parents[node + 1 :])
            for parents in layer
            for node, to in product(range(1, 4), range(4))
            if to != 0 or not is_spread([*parents[2:], 3])
        }
        layer, moves = set(filter(is_tree, after)), moves + 1
    return moves


@pytest.mark.parametrize("solver", GENERAL)
def test_every_solver_plans_with_them(solver):
    result = srch.loads(REGRAFTING).solve(solver)
    if solver in COMPLETE or solver in LOCAL:
        assert result.plan is not None
    if SOLVERS[solver].proves not in (Proves.NOTHING, Proves.EXISTENCE):
        assert result.cost == fewest_moves()
    assert result.plan is None or result.cost >= fewest_moves()


def test_they_are_compiled_to_machine_code(force):
    force("native")
    assert srch.loads(REGRAFTING).solve("bfs").cost == fewest_moves()
    result = srch.loads(f"{VARIABLES}constraint {CONDITIONS[-1]}").solve("min-conflicts")
    assert value(CONDITIONS[-1], state_of(result.solution))


def test_a_global_can_rule_out_a_fault():
    text = "var p[0..2]: -1..5\nconst w = [4, 1, 2]\nconstraint {}\nminimize w[p[1]] + w[p[2]]"
    assert srch.loads(text.format("tree(p)")).solve().cost == 5
    with pytest.raises(srch.ModelError):
        srch.loads(text.format("spread(p)")).solve()
