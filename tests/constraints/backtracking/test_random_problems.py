"""Every variant of the built-in solver against brute force, and the two speeds against each other."""

from itertools import cycle

import pytest

from constraints.backtracking.structured_problems import problems
from constraints.backtracking.support import VARIANTS, assert_agrees, solve
from constraints.random_problems import Generator
from constraints.test_random_texts import assert_agrees as assert_text_agrees
from random_models import constraint_model
from search.support import running
from srch.problem.outcome import Question


@pytest.mark.parametrize("kind", [Generator.problem, Generator.problem_of_globals])
def test_random_expressions(kind):
    for seed, variant in zip(range(4 * len(VARIANTS)), cycle(VARIANTS)):
        assert_agrees(kind(Generator(seed)), variant, seed)


def test_each_propagator():
    for (note, problem), variant in zip(problems(2 * len(VARIANTS)), cycle(VARIANTS)):
        assert_agrees(problem, variant, note)


def test_propagators_that_work_in_parts(force):
    force("large")
    for (note, problem), variant in zip(problems(15), cycle(VARIANTS[:3])):
        assert_agrees(problem, variant, note)


def test_random_texts():
    for seed, (algorithm, options) in zip(range(3 * len(VARIANTS)), cycle(VARIANTS)):
        model = constraint_model(seed)
        settings = {
            name: getattr(options, name) for name in ("forward_checking", "variable_order", "value_order")
        }
        assert_text_agrees(model, "auto")
        with running("python"):
            assert_text_agrees(model, algorithm, **settings)


def test_both_speeds_give_the_same_answers_and_counts():
    cases = [*problems(3), *((seed, Generator(seed).problem()) for seed in range(4))]
    for (note, problem), variant in zip(cases, cycle(VARIANTS[::5])):
        python, native = (solve(problem, variant, Question.ALL, speed) for speed in ("python", "native"))
        assert python == native, (note, variant)
