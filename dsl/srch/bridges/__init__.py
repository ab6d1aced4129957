"""Translations between the two kinds of Problem, so that every solver takes every model.

`unrolling` poses a planning problem as constraint problems, and `assigning` a constraint problem as a
planning problem. `ranks` poses ranked objectives as one objective after another, and `targets` the objective
of a plan as ever higher goals. `projection` counts the solutions that differ in more than helpers.

Each is handed the solver to call, and knows nothing else of it.
"""

from collections.abc import Callable
from typing import Any

from srch.errors import Source, Span
from srch.problem.expr import Expr
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import Condition
from srch.system.budget import Budget

Solve = Callable[[Any, Options, Budget], Outcome]  # of a problem

NOWHERE = Span(Source("<translation>", ""), 0, 0)  # the place of what no line of the model says


def derived(*conditions: Expr) -> tuple[Condition, ...]:
    return tuple(Condition(condition, NOWHERE) for condition in conditions)
