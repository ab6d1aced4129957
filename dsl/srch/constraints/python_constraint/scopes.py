"""Prepares a problem for forward checking: domains that can be listed, and conditions on few variables."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from srch.constraints.lowering import fix_unread, narrowed
from srch.constraints.lowering.definitions import compute_defined
from srch.constraints.lowering.narrow import narrow
from srch.constraints.lowering.system import ConstraintSystem
from srch.errors import Refused
from srch.problem import build
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, conjuncts, variables_of
from srch.problem.globals.distinct import AllDifferent, all_different
from srch.problem.globals.resources import Cumulative
from srch.problem.problem import ConstraintProblem
from srch.system.paths import threshold

_WIDE = 256  # such a variable is better computed than tried value by value
_LONGEST_LISTED = 2**20
_MOST_LISTED = 2**23


class Scoped(NamedTuple):
    system: ConstraintSystem
    variables: list[Var]  # those to search, as declared
    multiplicity: int


def scoped(problem: ConstraintProblem, check: Callable[[], None], listing: bool) -> Scoped:
    system = narrowed(problem, check)
    # Unread variables are fixed first. Later, one that only a definition reads would seem unread.
    system, multiplicity = (system, 1) if listing else fix_unread(system)
    wide = threshold(_WIDE, large=0)
    system = narrow(compute_defined(system, lambda var: var.domain.size > wide, check), check)
    conditions = []
    for condition in system.conditions:
        for part in _parts(condition):
            check()
            conditions.append(part)
    conditions = [condition for condition in conjuncts(conditions) if condition is not build.TRUE]
    if build.FALSE in conditions:
        return Scoped(system._replace(conditions=[build.FALSE]), [], multiplicity)
    variables = sorted(variables_of(system.outputs), key=lambda var: var.index)
    _require_listable(variables)
    return Scoped(system._replace(conditions=conditions), variables, multiplicity)


def shifted_variable(expr: Expr) -> Var | None:
    """The variable, if the expression is one plus a constant."""
    inner = expr.args[0] if isinstance(expr, ir.Sum) and expr.weights == (1,) else expr
    return inner if isinstance(inner, Var) else None


def _parts(condition: Expr) -> Iterator[Expr]:
    """Conditions that together say the same."""
    match condition:
        case AllDifferent():
            yield from _all_different(condition)
        case Cumulative():
            yield from _schedule(condition)
        case ir.Or() if len(joint := [arg for arg in condition.args if isinstance(arg, ir.And)]) == 1:
            others = [arg for arg in condition.args if arg is not joint[0]]
            yield from (build.any_of([*others, part]) for part in joint[0].args)
        case _:
            yield condition


def _all_different(condition: AllDifferent) -> Iterator[Expr]:
    """The arguments that are a variable plus a constant stay together. Any other is compared in pairs."""
    plain = dict.fromkeys({arg.sole: arg for arg in condition.args if shifted_variable(arg)}.values())
    others = [arg for arg in condition.args if arg not in plain]
    yield all_different(list(plain))
    yield from (build.unequal(a, b) for a, b in combinations(others, 2))
    yield from (build.unequal(a, b) for a in others for b in plain)


def _schedule(condition: Cumulative) -> Iterator[Expr]:
    """Tasks that cannot run together come one after the other. On one machine, nothing more is needed."""
    capacity, tasks = condition.capacity, condition.tasks
    is_pairwise = all(demand.hi <= capacity.lo for _, _, demand in tasks)
    for (a, a_length, a_demand), (b, b_length, b_demand) in combinations(tasks, 2):
        if a_demand.lo + b_demand.lo <= capacity.hi:
            is_pairwise = False
            continue
        empty = [build.equal(length, build.ZERO) for length in (a_length, b_length)]
        apart = [build.at_most(build.add(a, a_length), b), build.at_most(build.add(b, b_length), a)]
        yield build.any_of([*empty, *apart])
    if not is_pairwise:
        yield condition


def _require_listable(variables: list[Var]) -> None:
    widest = max(variables, key=lambda var: var.domain.size, default=None)
    if widest and (
        widest.domain.size > _LONGEST_LISTED or sum(var.domain.size for var in variables) > _MOST_LISTED
    ):
        raise Refused(
            f"python-constraint lists every value, and there are too many: "
            f"{widest.domain.size:,} for `{widest.name}` alone.",
            "Narrow the domains, or use `cpsat`.",
        )
