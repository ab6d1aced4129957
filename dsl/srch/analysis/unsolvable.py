"""A quick proof that a problem has no plan: no goal state meets the invariants, or has the right parity."""

from collections.abc import Iterator
from contextlib import suppress

from srch.analysis.effort import Effort, GaveUp
from srch.analysis.invariants import Invariants
from srch.analysis.invariants.parity import CellMarker, Marker, separating_marker
from srch.analysis.invariants.permutations import Permutation
from srch.analysis.regions.prover import is_empty
from srch.analysis.regions.region import Region
from srch.analysis.wording import named
from srch.problem import build
from srch.problem.expr import Expr, Var
from srch.problem.problem import Problem
from srch.problem.rewrite import terms_of
from srch.problem.values import written

_EMPTINESS_EFFORT = 100_000


def why_unsolvable(invariants: Invariants) -> str | None:
    """The reason, in the model's own terms, that there is no plan; None if none is found."""
    problem = invariants.problem
    with suppress(GaveUp):
        goal = invariants.narrow(Region(invariants.effort()).where([problem.goal.holds]))
        for group in invariants.permutations if goal and invariants.starts else ():
            assert goal and invariants.starts
            if (marker := separating_marker(group, invariants.starts, goal)) is not None:
                return _wrong_parity(problem, group, marker)
        if is_empty(goal and goal.using(Effort(_EMPTINESS_EFFORT, invariants.budget.check))):
            return _blame(invariants)
    return None


def _blame(invariants: Invariants) -> str:
    """Name one invariant that rules the goal out by itself, if there is one."""
    with suppress(GaveUp):
        everywhere = Region(invariants.effort())
        for conditions, reason in _suspects(invariants):
            if is_empty(everywhere.where([invariants.problem.goal.holds, *conditions])):
                return reason
    return "No goal state has all the properties that hold at the start and that every step keeps."


def _suspects(invariants: Invariants) -> Iterator[tuple[list[Expr], str]]:
    problem = invariants.problem
    yield [], "No state meets the goal."
    yield [problem.constraints.holds], "Every goal state breaks a constraint."
    for var, values in invariants.values.items():
        yield [build.member(var, values)], f"`{var.name}` never reaches a value that the goal allows."
    for expr, total in invariants.sums:
        reason = f"No step changes `{_formula(expr)}`, and the goal needs another value than it starts with."
        yield [build.between(expr, total, total)], reason
    for group in invariants.permutations:
        names = named(problem, group.cells)
        yield group.conditions, f"Steps only rearrange the values of {names}, and no arrangement is a goal."


def _formula(expr: Expr) -> str:
    terms = [(weight, term.name) for term, weight in terms_of(expr).items() if isinstance(term, Var)]
    parts = [f"{'-' if w < 0 else '+'} {f'{abs(w)} * ' if abs(w) > 1 else ''}{name}" for w, name in terms]
    return " ".join(parts if len(parts) <= 6 else [*parts[:4], "...", parts[-1]]).removeprefix("+ ")


def _wrong_parity(problem: Problem, group: Permutation, marker: Marker) -> str:
    opening = f"The goal has the wrong parity. Steps only swap the values of {named(problem, group.cells)}"
    if isinstance(marker, CellMarker):
        decode = next(each.decode for each in problem.declarations if group.cells[0] in each.cells)
        subject = f"the {written(decode(marker.value))}"
    elif marker.scope:
        subject = named(problem, marker.scope)
    else:
        return f"{opening}, an even number of times each, and the goal is an odd number of swaps away."
    return (
        f"{opening}, and where {subject} must end up decides whether the swaps are odd or even in number. "
        "The goal needs the other."
    )
