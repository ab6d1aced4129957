"""A constraint problem as the passes before flattening take it and hand it on."""

from collections.abc import Callable
from typing import NamedTuple

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, conjuncts
from srch.problem.rewrite import substitute


class ConstraintSystem(NamedTuple):
    outputs: list[Expr]  # for each of the problem's variables, the expression that gives its value
    conditions: list[Expr]
    objective: Expr  # to minimize

    def rewritten(self, rewrite: Callable[[list[Expr]], list[Expr]]) -> "ConstraintSystem":
        *roots, objective = rewrite([*self.outputs, *self.conditions, self.objective])
        return ConstraintSystem(roots[: len(self.outputs)], conjuncts(roots[len(self.outputs) :]), objective)

    def replacing(self, replacements: dict[Expr, Expr]) -> "ConstraintSystem":
        return self.rewritten(lambda roots: substitute(roots, replacements)) if replacements else self


def variable(name: str, domain: Domain, index: int = -1) -> Expr:
    """A new variable; a helper has no index."""
    return build.const(domain.lo) if domain.size == 1 else Var(index, name, domain)
