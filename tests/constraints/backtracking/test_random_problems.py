"""Every variant of the built-in solver against brute force, and the two speeds against each other."""

from itertools import cycle, product

import pytest

from constraints.backtracking.support import VARIANTS, assert_agrees, solve
from constraints.random_problems import Generator
from srch.problem.outcome import Question


@pytest.mark.parametrize(("kind", "seeds"), [(Generator.problem, 540), (Generator.problem_of_globals, 540)])
def test_verdict_cost_and_solutions(kind, seeds):
    for seed, variant in zip(range(seeds), cycle(VARIANTS)):
        assert_agrees(kind(Generator(seed)), variant, seed)


def test_both_speeds_give_the_same_answers_and_counts():
    kinds = Generator.problem, Generator.problem_of_globals
    for (seed, kind), variant in zip(product(range(9), kinds), VARIANTS[::2], strict=True):
        problem = kind(Generator(seed))
        python, native = (solve(problem, variant, Question.ALL, speed) for speed in ("python", "native"))
        assert python == native, (seed, variant)
