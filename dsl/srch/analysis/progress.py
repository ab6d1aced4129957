"""Measures of progress towards the goal, such as the pegs that are left on a board.

If no step moves a measure by more than so much for its cost, the way that it has to go bounds a plan's cost.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from srch.analysis.cases import Case
from srch.analysis.effort import Effort, GaveUp
from srch.analysis.invariants import Invariants
from srch.analysis.regions.region import Region
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import evaluate
from srch.problem.expr import Expr, In, Sum, Var, conjuncts, variables_of
from srch.problem.families import templates, uniform_cost
from srch.problem.problem import Estimate, PlanningProblem
from srch.problem.rewrite import terms_of
from srch.system.budget import Budget

_EFFORT = 300_000
_FARTHEST = 1 << 20  # that a guide counts of one distance, so that its sum is small


def least_cost(problem: PlanningProblem, budget: Budget) -> int:
    """A cost that no plan can beat."""
    effort, invariants, best = (
        Effort(_EFFORT, budget.check),
        Invariants(problem, budget, _EFFORT),
        Fraction(0),
    )
    with suppress(GaveUp):
        cases, goal = invariants.cases_using(effort), Region(effort).where([problem.goal.holds])
        for measure, wanted in _measures(problem, goal) if goal and invariants.starts else ():
            values = [evaluate(measure, start) for start in invariants.starts or ()]
            for sign, way in (1, wanted.lo - max(values)), (-1, min(values) - wanted.hi):
                if way > 0 and (price := _least_price(build.scale(measure, sign), cases)):
                    best = max(best, way * price)
    step = uniform_cost(problem.operators) or 1
    return step * math.ceil(best / step)


def _measures(problem: PlanningProblem, goal: Region) -> Iterator[tuple[Expr, Domain]]:
    """Each with its values in goals: an array's sum, how many parts of the goal hold, and what they test."""
    for cells in (each.cells for each in problem.declarations if each.cells):
        values = [goal.values(cell) for cell in cells]
        yield (
            build.total(cells),
            Domain.between(sum(each.lo for each in values), sum(each.hi for each in values)),
        )
    parts = conjuncts([problem.goal.holds])
    yield build.total(parts), Domain.of([len(parts)])
    yield from ((part.args[0], part.domain) for part in parts if isinstance(part, In) and part.args[0].args)


def _least_price(measure: Expr, cases: Sequence[Case]) -> Fraction | None:
    """The least that any step costs for each unit by which it may raise a measure."""
    terms = [(weight, term, variables_of([term])) for term, weight in terms_of(measure).items()]
    prices = []
    for case in cases:
        case.region.effort.spend(2 * len(terms))
        touched = [(weight, term) for weight, term, read in terms if not case.after.keys().isdisjoint(read)]
        before, after = case.region.simplify([part := build.linear(touched)]), case.next([part])
        if (gain := build.subtract(after[0], before[0]).hi) > 0:
            prices.append(Fraction(case.least_cost, gain))
    return min(prices, default=None)


def unmet_goals(problem: PlanningProblem, name: str) -> Estimate | None:
    """A guide: how many parts of the goal are unmet or, where steps count up or down, how far off."""
    assigned = {
        cell
        for operator in templates(problem.operators)
        for cells, position, value, _, _ in operator.effects
        if not isinstance(value, Sum)
        for cell in cells[position.lo : position.hi + 1]
    }
    terms = []
    for part in conjuncts([problem.goal.holds]):
        subject = part.args[0] if isinstance(part, In) else part
        is_counted = isinstance(subject, Sum) or (isinstance(subject, Var) and subject not in assigned)
        if isinstance(part, In) and is_counted and max(subject.hi, -subject.lo) < _FARTHEST:
            gaps = build.shift(subject, -part.domain.hi), build.linear([(-1, subject)], part.domain.lo)
            terms.append(build.maximum([*gaps, build.ZERO]))
        else:
            terms.append(build.negation(part))
    guide = build.total(terms)
    return Estimate(name, True, guide, (), problem.goal.conditions[0].span) if guide.hi > 1 else None
