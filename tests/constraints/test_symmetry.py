import random
from itertools import product

import pytest

import srch
from srch.constraints.lowering.symmetry import break_value_symmetry
from srch.problem.evaluator import Program

EXTRAS = [
    "",
    "minimize max(x)",
    "maximize max(x)",
    "minimize max(x[3], x[4])",
    "minimize x[0]",
    "minimize count(x[i] == x[0] for i in 1..4)",
    "constraint x[0] > 2",
    "constraint x[0] == x[4] or x[1] == x[3]",
    "constraint alldifferent([x[1], x[2], x[4]]) minimize max(x)",
]


def objectives(problem):
    goal = [problem.objective.expr] if problem.objective else []
    program = Program([*goal, *(condition.expr for condition in problem.constraints)])
    rows = map(program, product(*(var.domain for var in problem.variables)))
    return [row[0] if goal else 0 for row in rows if all(row[len(goal) :])]


@pytest.mark.parametrize("extra", EXTRAS)
def test_a_best_solution_is_kept(extra):
    for seed in range(8):
        pairs = [tuple(random.Random(10 * seed + n).sample(range(5), 2)) for n in range(seed + 1)]
        text = f"var x[0..4]: {{1, 2, 5}} constraint x[a] != x[b] for (a, b) in {pairs} {extra}"
        problem = srch.loads(text).problem
        whole, kept = objectives(problem), objectives(break_value_symmetry(problem, lambda: None).problem)
        best = max if "maximize" in extra else min
        assert best(kept, default=None) == best(whole, default=None)
        if extra in ("", "minimize max(x)") and whole:
            assert len(kept) < len(whole)
