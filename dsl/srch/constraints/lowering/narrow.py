"""The first pass: constraints on one variable become its domain.

Takes any conditions. Guarantees that none is an And, that a variable with one value left is a constant,
and that the same assignments are solutions. Tighter bounds fold much else away, such as an index's clamp.
"""

from collections.abc import Callable, Iterator

from srch.constraints.lowering.system import System, variable
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import AtMost, Equal, Expr, In, Not, Sum, Var, as_fact, conjuncts
from srch.problem.globals.tours import Circuit
from srch.problem.rewrite import results_by_value

_LONGEST_LISTED = 1024
_WIDE = 2**20  # such a domain is worth bounding here, lest a solver refuse it or overflow on it
_ROUNDS = 4  # each round reads the whole model, and solvers propagate the rest faster


def narrow(system: System, check: Callable[[], None]) -> System:
    system = system._replace(conditions=conjuncts(system.conditions))
    for _ in range(_ROUNDS):
        domains = {var: var.domain for var in system.outputs if isinstance(var, Var)}
        kept = []
        for condition in system.conditions:
            check()
            if fact := as_fact(condition) or _values_where(condition, bool):
                domains[fact[0]] &= fact[1]
                continue
            kept.append(condition)
            implied = _other_nodes(condition) if isinstance(condition, Circuit) else _wide_bounds(condition)
            for var, domain in implied:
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


def _values_where(expr: Expr, test: Callable[[int], bool]) -> tuple[Var, Domain] | None:
    """The one small variable that `expr` reads, and its values for which the result passes `test`."""
    var = expr.sole
    if var is None or var.domain.size > _LONGEST_LISTED:
        return None
    kept = [value for value, result in results_by_value(expr, var.domain).items() if test(result)]
    return var, var.domain if len(kept) == var.domain.size else Domain.of(kept)


def _other_nodes(circuit: Circuit) -> Iterator[tuple[Var, Domain]]:
    """In a circuit, each node leads to another node."""
    last = len(circuit.args) - 1
    for node, successor in enumerate(circuit.args):
        others = Domain.between(node, node).complement(0, last)
        if isinstance(successor, Var):
            yield successor, others
        elif fact := _values_where(successor, others.__contains__):
            yield fact


def _wide_bounds(condition: Expr) -> Iterator[tuple[Var, Domain]]:
    """The bounds that a linear comparison puts on its wide variables."""
    match condition:  # as `lo <= total <= hi`
        case In(args=(total,)):
            lo, hi = condition.domain.lo, condition.domain.hi
        case Equal(args=(a, b)) | AtMost(args=(a, b)) | Not(args=(AtMost(args=(b, a)),)):
            if max(a.hi - a.lo, b.hi - b.lo) < _WIDE:
                return
            total = build.subtract(a, b)
            lo = 0 if isinstance(condition, Equal) else total.lo
            hi = -1 if isinstance(condition, Not) else 0
        case _:
            return
    if isinstance(total, Sum):
        for weight, var in zip(total.weights, total.args, strict=True):
            if isinstance(var, Var) and var.domain.size > _WIDE:
                # How far the variable can move from each end before the sum leaves lo..hi.
                room = (hi - total.lo) // abs(weight), (total.hi - lo) // abs(weight)
                up, down = room if weight > 0 else room[::-1]
                yield var, Domain.between(var.hi - down, var.lo + up)
