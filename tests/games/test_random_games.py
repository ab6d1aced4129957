"""Every exact solver against brute force, on games with cycles and with chance."""

import os
from fractions import Fraction
from random import Random

import pytest

import srch
from limits.checked import checked
from random_models.games import CHANCE_ON_CYCLE, LOST, STUCK, game
from srch.system.paths import forcing

EXACT = "auto", "minimax", "alphabeta", "retrograde"
SEEDS = int(os.environ.get("SRCH_SEEDS", 0))
ERRORS = {STUCK: "Play is stuck", CHANCE_ON_CYCLE: "Chance lies on a cycle"}


def assert_right(seed, solver, depth=None):
    """Return whether the game had a value."""
    truth = game(seed)
    model, flaws = srch.loads(truth.text), truth.flaws()
    if solver in ("minimax", "alphabeta") and "pre true" in truth.text and depth is None:
        depth = 4  # marks that slide make the tree vast
    try:
        result = model.solve(solver, find="all", depth_limit=depth)
    except srch.ModelError as error:
        assert any(ERRORS[flaw] in error.cause for flaw in flaws), (seed, solver)
        return False
    if STUCK in flaws or (flaws and depth is None):
        return False  # the flaw lies where this search did not go
    value = truth.values(depth)[truth.start]
    if value == LOST:
        assert result.status == ("unsolvable" if depth is None else "unknown"), (seed, solver)
        return True
    assert (result.status, result.game.fraction) == ("optimal" if depth is None else "solved", value), (
        seed,
        solver,
    )
    if truth.start in truth.turns and depth != 0:
        moves = truth.move_values(truth.start, truth.values(depth and depth - 1))
        assert [each.label for each in result.game.moves] == list(moves)
        for label, found, _ in result.game.moves:
            assert (
                found is None
                if moves[label] == LOST
                else abs(Fraction(found) - moves[label]) <= Fraction(1, 2_000_000)
            )
        assert result.move is None or moves[result.move.label] == value, (seed, solver)
    return True


@pytest.mark.parametrize("solver", EXACT)
def test_in_python(solver):
    first = 1000 * EXACT.index(solver)
    with forcing("python"):
        valued = sum(assert_right(seed, solver) for seed in range(first, first + (SEEDS or 16)))
    assert valued > (SEEDS or 16) / 2


@pytest.mark.parametrize("solver", EXACT)
def test_under_a_depth_limit(solver):
    with forcing("python"):
        for seed in range(SEEDS or 6):
            assert_right(seed + 50 * EXACT.index(solver), solver, Random(seed).randrange(6))


@pytest.mark.parametrize(
    "paths", [("derived", "impatient"), ("derived", "impatient", "forgetful", "stepwise"), ("large",)]
)
def test_auto_on_the_paths_of_large_games(paths):
    with forcing("python", *paths):
        for seed in range(SEEDS or 5):
            assert_right(seed + 100 * len(paths), "auto")


@pytest.mark.parametrize("solver", EXACT)
def test_as_machine_code(solver):
    """The first seeds that have a cycle, and that have chance. Each index of an array is checked."""
    sound = [(seed, each) for seed in range(60) if not (each := game(seed)).flaws() and len(each.turns) > 4]
    cyclic = next(
        seed
        for seed, each in sound
        if each.sense and any(state in each._after(state) for state in each.turns)
    )
    lucky = next(seed for seed, each in sound if any(who == "chance" for who, _ in each.turns.values()))
    with checked(), forcing("native", "derived", "impatient"):
        for seed in range(SEEDS // 10) if SEEDS else (cyclic, lucky):
            assert assert_right(seed, solver) or SEEDS
