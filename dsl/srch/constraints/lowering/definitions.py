"""An optional pass: a variable that an equation defines is computed instead of searched for.

Takes narrowed conditions. Guarantees that the solutions correspond one to one; an output may become any
expression of the variables that are left.
"""

from collections.abc import Callable, Iterator

from srch.constraints.lowering.system import ConstraintSystem
from srch.problem import build
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.expr import Equal, Expr, In, Sum, Var, variables_of
from srch.problem.rewrite import substitute


def compute_defined(
    system: ConstraintSystem, wanted: Callable[[Var], bool], check: Callable[[], None]
) -> ConstraintSystem:
    """Replace `wanted` variables by their definitions; where there is a choice, the widest."""
    defined: dict[Expr, Expr] = {}
    taken: set[Var] = set()  # read by a definition so far; defining one of them could make a cycle
    conditions = []
    for condition in system.conditions:
        check()
        found = next(definitions(condition, lambda var: var not in taken and wanted(var)), None)
        if found is None:
            conditions.append(condition)
            continue
        var, value = found
        taken.update(variables_of([condition]))
        [value] = substitute([value], defined)
        defined[var] = build.clamp(value, var.lo, var.hi)
        conditions.append(build.member(value, var.domain))
    return system._replace(conditions=conditions).replacing(defined)


def definitions(condition: Expr, wanted: Callable[[Var], bool]) -> Iterator[tuple[Var, Expr]]:
    """Each `wanted` variable for which an equation can be solved, the widest first, and its value."""
    if isinstance(condition, Equal):
        zero = build.subtract(*condition.args)
    elif isinstance(condition, In) and condition.domain.size == 1:
        zero = build.shift(condition.args[0], -condition.domain.lo)
    else:
        return
    if not isinstance(zero, Sum):
        return
    inner = set(variables_of(term for term in zero.args if not isinstance(term, Var)))
    terms = sorted(zip(zero.weights, zero.args, strict=True), key=lambda term: term[1].lo - term[1].hi)
    for weight, var in terms:
        if isinstance(var, Var) and abs(weight) == 1 and var not in inner and wanted(var):
            value = build.linear(((-weight, zero), (1, var)))
            if value.lo >= INT_MIN and value.hi <= INT_MAX:
                yield var, value
