"""Invariants, consistency and unsolvability against brute force. SRCH_SEEDS lengthens the run."""

import os
from collections import Counter
from itertools import product
from random import Random

import pytest

import srch
from analysis.puzzles import SLIDING, Truth, shuffler, wanderer
from random_models import planning_model
from srch.analysis.consistency import is_consistent
from srch.analysis.effort import Effort
from srch.analysis.invariants import Invariants
from srch.analysis.regions.linear import linearly_at_most_zero
from srch.analysis.regions.region import Region
from srch.analysis.unsolvable import why_unsolvable
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Var

SEEDS = int(os.environ.get("SRCH_SEEDS", "120"))


def fault_free(seed):
    model = planning_model(seed)
    return None if model.fault else model.text


def audit(text):
    """Check each claim about a model, and count the claims and the truths."""
    problem = srch.loads(text).problem
    truth, invariants, seen = Truth(problem), Invariants(problem, srch.Budget()), Counter()
    holds = Program(invariants.conditions)
    for state in truth.steps:
        assert 0 not in holds(state), text
        assert all(state[var.index] in values for var, values in invariants.values.items()), text
        for cells, values, _ in invariants.permutations:
            assert tuple(sorted(state[cell.index] for cell in cells)) == values, text
    reason = why_unsolvable(invariants)
    assert not (reason and truth.goals), text
    seen.update(unsolvable=not truth.goals, refuted=bool(reason), parity="parity" in (reason or ""))
    for estimate in problem.estimates:
        program = Program([estimate.expr])
        h = {state: program(state)[0] for state in truth.steps}
        falls = (h[state] - h[after] - cost for state in h for _, after, cost in truth.steps[state])
        consistent = max(falls, default=0) <= 0 and all(h[goal] <= 0 for goal in truth.goals)
        proved = is_consistent(invariants, estimate)
        assert consistent or not proved, f"{estimate.name} in {text}"
        seen.update(consistent=consistent, proved=proved, inconsistent=not consistent)
    return seen


@pytest.mark.parametrize(("make", "seeds"), [(fault_free, SEEDS), (shuffler, SEEDS), (wanderer, SEEDS // 12)])
def test_no_claim_is_false_and_many_truths_are_proved(make, seeds):
    seen = sum(map(audit, filter(None, map(make, range(seeds)))), Counter())
    assert seen["inconsistent"] and seen["proved"] >= 0.5 * seen["consistent"] > 0
    assert seen["refuted"] >= 0.3 * seen["unsolvable"]
    assert make is not shuffler or seen["parity"]


def piecewise(rng, variables, depth):
    if not depth:
        return build.linear([(rng.randint(-2, 2), var) for var in variables], rng.randint(-3, 3))
    a, b = (piecewise(rng, variables, rng.randrange(depth)) for _ in range(2))
    test = rng.choice([build.at_most(a, b), build.unequal(a, b), build.member(a, Domain.of([-1, 2, 3]))])
    both = rng.choice([build.all_of, build.any_of])((test, build.at_most(b, build.ZERO)))
    choices = [build.absolute(a), build.minimum((a, b)), build.maximum((a, b)), build.if_else(test, a, b)]
    return build.subtract(rng.choice([*choices, both]), rng.choice([b, build.ZERO]))


def test_linear_pieces_never_prove_too_low_a_bound():
    variables = [Var(at, f"x{at}", Domain.between(-4, 5)) for at in range(2)]
    tight = 0
    for seed in range(SEEDS):
        expr = piecewise(Random(seed), variables, 3)
        greatest = max(map(Program([expr]), product(range(-4, 6), repeat=2)))[0]
        region = Region(Effort(10**8, srch.Budget().check))
        assert not linearly_at_most_zero(region, build.shift(expr, 1 - greatest))
        tight += linearly_at_most_zero(region, build.shift(expr, -greatest))
    assert tight > 0.8 * SEEDS


@pytest.mark.parametrize("encoding", SLIDING)
@pytest.mark.parametrize(("rows", "columns"), [(2, 7), (4, 4), (5, 5)])
def test_sliding_puzzles_in_any_encoding(encoding, rows, columns):
    start = [*range(1, rows * columns - 1), 0, rows * columns - 1]
    for tiles, is_solvable in (start, True), ([2, 1, *start[2:]], False):
        problem = srch.loads(SLIDING[encoding], {"rows": rows, "columns": columns, "start": tiles}).problem
        invariants = Invariants(problem, srch.Budget())
        reason = why_unsolvable(invariants)
        assert reason is None if is_solvable else "parity" in reason
    assert [is_consistent(invariants, each) for each in problem.estimates] == [True, True]


@pytest.mark.parametrize("encoding", SLIDING)
def test_parity_agrees_with_search(encoding):
    for seed in range(6):
        model = srch.loads(SLIDING[encoding], {"start": Random(seed).sample(range(6), 6)})
        has_plan = model.solve("bfs").status == "optimal"
        assert (why_unsolvable(Invariants(model.problem, srch.Budget())) is None) == has_plan


@pytest.mark.parametrize("solver", ["auto", "bfs", "dfs", "ids", "astar", "idastar", "bidirectional"])
def test_every_search_ends_on_a_15_puzzle_with_two_tiles_swapped(solver, gallery):
    start = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 15, 14, 0]]
    result = srch.load(gallery / "sliding.srch", {"start": start}).solve(solver, budget=srch.Budget(60))
    assert result.status == "unsolvable" and "parity" in result.reason


def test_a_named_search_lists_a_small_space_itself(gallery):
    result = srch.load(gallery / "sliding.srch", {"start": [[2, 1, 3], [4, 5, 0]]}).solve("bfs")
    assert (result.status, result.stats["expanded"], result.reason) == ("unsolvable", 360, None)


@pytest.mark.parametrize(
    ("steps", "goal", "words"),
    [
        ("effect x += 1, y -= 2", "x == 900 and y == 900", "No step changes `2 * x + y`"),
        ("effect x += 1 pre z < 9 effect z += 2", "z == 5", "`z` never reaches"),
        ("effect x := y, y := x", "x == 7", "rearrange the values of `x` and `y`"),
    ],
)
def test_the_reason_names_the_invariant(steps, goal, words):
    text = f"state x: 0..999 = 0 state y: 0..999 = 999 state z: 0..20 = 0 operator go {steps} goal {goal}"
    assert words in why_unsolvable(Invariants(srch.loads(text).problem, srch.Budget()))


@pytest.mark.parametrize("solver", ["astar", "idastar"])
@pytest.mark.parametrize("name", ["maze", "pancakes", "romania", "sliding"])
def test_a_proved_heuristic_gives_optimal(solver, name, gallery):
    model = srch.load(gallery / f"{name}.srch")
    result = model.solve(solver)
    assert (result.status, result.optimal_if, result.cost) == ("optimal", None, model.solve("ucs").cost)


def test_a_wide_map_is_proved_without_listing_it(gallery):
    field = "S" + "\n".join(["." * 119, *["." * 120] * 118, "." * 119]) + "T"
    problem = srch.load(gallery / "maze.srch", {"maze": field}).problem
    invariants = Invariants(problem, srch.Budget())
    assert [is_consistent(invariants, each, 400_000) for each in problem.estimates] == [True, False]


def test_a_heuristic_that_can_meet_a_fault_is_not_proved():
    text = "state x: 0..3 = 3 operator down effect x -= 1 goal x == 0 heuristic h = [0, 1, 2][x]"
    problem = srch.loads(text).problem
    assert not is_consistent(Invariants(problem, srch.Budget()), problem.estimates[0])
