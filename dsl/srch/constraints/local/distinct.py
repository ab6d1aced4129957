"""What local search knows of `alldifferent`: its violation, and when it makes a permutation."""

from collections.abc import Container

from srch.constraints.local.graph import ExpressionGraph
from srch.constraints.local.groups import VariableGroup
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Const, Expr, Var
from srch.problem.globals.distinct import AllDifferent


def violation(graph: ExpressionGraph, node: AllDifferent) -> int:
    return graph.clashes(node.args)


def as_group(node: AllDifferent, taken: Container[Expr]) -> VariableGroup | None:
    """A permutation of all the values, if the arguments are constants and variables that are not `taken`.

    Spare values are held by extra members that nothing reads, unless these would outnumber the others.
    """
    variables = [arg for arg in node.args if isinstance(arg, Var) and arg not in taken]
    given = Domain.of(arg.lo for arg in node.args if isinstance(arg, Const))
    values = Domain.joining(part for var in variables for part in var.domain.intervals) - given
    if len(variables) + given.size < len(node.args) or not 1 <= values.size / len(variables) <= 2:
        return None
    group = VariableGroup([Var(-1, "place", values) for _ in range(values.size)], {}, [])
    for var, member in zip(variables, group.members, strict=False):
        group.replacements[var] = build.clamp(member, var.lo, var.hi)
        group.conditions.append(build.member(member, var.domain))
    return group
