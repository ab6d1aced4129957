"""What steps leave alone: sums that never change, and values that are never reached."""

import math
from collections.abc import Collection, Mapping, Sequence

from srch.analysis.cases import Case
from srch.analysis.effort import NODE, Effort
from srch.analysis.regions.region import FEW
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var, variables_of
from srch.problem.rewrite import terms_of

_MOST_ROWS = 16 * FEW

Weights = dict[Var, int]


def conserved_sums(cases: Sequence[Case], ignored: Collection[Var], effort: Effort) -> list[Expr]:
    """A basis of the weighted sums in which, in every case, the variables' changes cancel term by term."""
    written = dict.fromkeys(var for case in cases for var in case.after if var not in ignored)
    basis: list[Weights] = [{var: 1} for var in written]
    for case in cases:
        equations: dict[Expr, Weights] = {}
        for var, value in case.after.items() if basis else ():
            effort.spend(2 * NODE)
            for term, weight in terms_of(build.subtract(value, case.before(var))).items():
                equations.setdefault(term, {})[var] = weight
        for equation in equations.values():
            effort.spend(3 * sum(map(len, basis)))
            basis = _solving(basis, equation)
    return [build.linear((weight, var) for var, weight in weights.items()) for weights in basis]


def _solving(basis: list[Weights], equation: Weights) -> list[Weights]:
    """A basis of the combinations whose product with `equation` is 0."""
    products = [sum(weight * equation.get(var, 0) for var, weight in each.items()) for each in basis]
    kept = [each for each, product in zip(basis, products, strict=True) if not product]
    moved = [(each, product) for each, product in zip(basis, products, strict=True) if product]
    for each, product in moved[1:]:
        pivot, scale = moved[0]
        mixed = {var: scale * each.get(var, 0) - product * pivot.get(var, 0) for var in pivot | each}
        mixed = {var: weight for var, weight in mixed.items() if weight}
        divisor = math.gcd(*mixed.values()) * (1 if next(iter(mixed.values())) > 0 else -1)
        kept.append({var: weight // divisor for var, weight in mixed.items()})
    return kept


def reachable_values(cases: Sequence[Case], first: Mapping[Var, Domain]) -> dict[Var, Domain]:
    """Each variable's values, if a step may combine any values that its variables reach one by one."""
    reached = dict(first)
    for case in cases:
        reached |= {var: var.domain for var in case.after if var.domain.size > FEW}
    scopes = [
        [*case.region.domains, *variables_of([*case.region.conditions, *case.after.values()])]
        for case in cases
    ]
    readers: dict[Var, list[int]] = {}
    for at, scope in enumerate(scopes):
        for var in scope:
            readers.setdefault(var, []).append(at)
    due = set(range(len(cases)))
    while due:
        turn, due = sorted(due), set()
        for at in turn:
            for var in _widen(cases[at], scopes[at], reached):
                due.update(readers.get(var, ()))
    return reached


def _widen(case: Case, scope: list[Var], reached: dict[Var, Domain]) -> list[Var]:
    """Add the values that a case gives. Return the variables that gained some."""
    case.region.effort.spend(NODE // 4 + len(scope))
    open_ = [var for var in case.after if reached[var] != var.domain]
    region = case.region.where((), [(var, reached[var]) for var in scope]) if open_ else None
    grown = []
    for var in open_ if region else ():
        assert region
        value = case.after[var]
        if region.size(variables_of([value])) > _MOST_ROWS:
            values = build.values_of(value)
        else:
            values = Domain.of(row[0] for row in region.outcomes([value]))
        if (values := (values & var.domain) | reached[var]) != reached[var]:
            reached[var] = values
            grown.append(var)
    return grown
