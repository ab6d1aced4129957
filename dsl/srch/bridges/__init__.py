"""Translations between the two kinds of Problem, so that every solver takes every model.

`unrolling` poses a planning problem as constraint problems, and `assigning` a constraint problem as a
planning problem. Each is handed the solver to call, and knows nothing else of it.
"""

from srch.errors import Source, Span
from srch.problem.expr import Expr
from srch.problem.problem import Condition

NOWHERE = Span(Source("<translation>", ""), 0, 0)  # the place of what no line of the model says


def derived(*conditions: Expr) -> tuple[Condition, ...]:
    return tuple(Condition(condition, NOWHERE) for condition in conditions)
