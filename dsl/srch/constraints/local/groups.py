"""Variables that are moved together, so that a global condition on them always holds."""

from collections.abc import Sequence
from typing import NamedTuple

from srch.problem.expr import Expr, Var


class VariableGroup(NamedTuple):
    """A global condition, restated over new variables that may take any place in the group."""

    members: list[Var]
    replacements: dict[Expr, Expr]  # each of the old variables, in terms of a member
    conditions: list[Expr]  # that the old variables stay in their domains
    allowed: Sequence[list[int]] = ()  # in a tour, the nodes that the problem lets follow each node
