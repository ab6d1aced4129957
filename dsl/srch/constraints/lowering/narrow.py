"""The first pass: constraints on one variable become its domain.

Takes any conditions. Guarantees that none is an And, that a variable with one value left is a constant,
and that the same assignments are solutions. Tighter bounds also simplify expressions, such as indexes.
"""

from collections.abc import Callable, Iterator

from srch.constraints.lowering.system import ConstraintSystem, variable
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import AtMost, Equal, Expr, Global, In, Not, Sum, Var, as_fact, conjuncts
from srch.problem.rewrite import results_by_value
from srch.system.paths import threshold

_LONGEST_LISTED = 1024
_WIDE = 2**20  # a larger domain is bounded here, since a solver might refuse it or overflow on it
_ROUNDS = 4  # each reads the whole model; solvers' own propagation finds the rest faster


def narrow(system: ConstraintSystem, check: Callable[[], None]) -> ConstraintSystem:
    system = system._replace(conditions=conjuncts(system.conditions))
    wide = threshold(_WIDE, large=2)
    for _ in range(_ROUNDS):
        domains = {var: var.domain for var in system.outputs if isinstance(var, Var)}
        kept = []
        for condition in system.conditions:
            check()
            if fact := _as_domain(condition):
                domains[fact[0]] &= fact[1]
                continue
            kept.append(condition)
            for var, domain in _implied_domains(condition, wide):
                check()
                domains[var] &= domain
        if not all(domains.values()):
            return system._replace(conditions=[build.FALSE])
        narrowed: dict[Expr, Expr] = {
            var: variable(var.name, domain, var.index)
            for var, domain in domains.items()
            if domain.size < var.domain.size or domain.size == 1
        }
        system = system._replace(conditions=kept).replacing(narrowed)
        if not narrowed:
            break
    return system


def _as_domain(condition: Expr) -> tuple[Var, Domain] | None:
    """A condition on one variable as the values that it allows, unless there are too many to try."""
    var = condition.sole
    if var is None:
        return None
    if (fact := as_fact(condition)) or var.domain.size > threshold(_LONGEST_LISTED, large=2):
        return fact
    kept = [value for value, holds in results_by_value(condition, var.domain).items() if holds]
    return var, var.domain if len(kept) == var.domain.size else Domain.of(kept)


def _implied_domains(condition: Expr, wide: int) -> Iterator[tuple[Var, Domain]]:
    if isinstance(condition, Global):
        return filter(None, map(_as_domain, condition.implied()))
    return _wide_bounds(condition, wide)


def _wide_bounds(condition: Expr, wide: int) -> Iterator[tuple[Var, Domain]]:
    """The bounds that a linear comparison puts on its variables with more than `wide` values."""
    match condition:  # as `lo <= total <= hi`
        case In(args=(total,)):
            lo, hi = condition.domain.lo, condition.domain.hi
        case Equal(args=(a, b)) | AtMost(args=(a, b)) | Not(args=(AtMost(args=(b, a)),)):
            if max(a.hi - a.lo, b.hi - b.lo) < wide:
                return
            total = build.subtract(a, b)
            lo = 0 if isinstance(condition, Equal) else total.lo
            hi = -1 if isinstance(condition, Not) else 0
        case _:
            return
    if isinstance(total, Sum):
        for weight, var in zip(total.weights, total.args, strict=True):
            if isinstance(var, Var) and var.domain.size > wide:
                # How far the variable can move from each end before the sum leaves lo..hi.
                room = (hi - total.lo) // abs(weight), (total.hi - lo) // abs(weight)
                up, down = room if weight > 0 else room[::-1]
                yield var, Domain.between(var.hi - down, var.lo + up)
