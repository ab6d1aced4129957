"""Finds and proves the symmetries of a planning problem: interchangeable things, and a board's own.

A symmetry permutes the variables and renames their values. It keeps the goal, the constraints and the faults,
and maps each step to a step of the same cost. It need not keep the start, nor any estimate.

    circuit        the problem as a graph, whose automorphisms are symmetries
    graph          such a graph, and the proof that a permutation is an automorphism
    automorphisms  the search for them
    group          what is found, in the problem's own terms
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from srch.analysis.effort import NODE, Effort, GaveUp
from srch.analysis.symmetry.automorphisms import Generator, generators
from srch.analysis.symmetry.circuit import Circuit
from srch.analysis.symmetry.group import Group, Permutation, group_of
from srch.problem.expr import Expr
from srch.problem.families import templates
from srch.problem.problem import Operator, PlanningProblem, any_fault
from srch.system.budget import Budget
from srch.system.paths import threshold

__all__ = ["EFFORT", "Group", "Permutation", "find_symmetries"]

EFFORT = 3_000_000

_WIDEST = 1024  # values of a variable that may be renamed
_PER_OPERATOR = 25 * NODE  # what a plain one takes, all told
_PAID_FOR = 10_000  # operators; up to so many, it may take about as long again as grounding them did


def find_symmetries(
    problem: PlanningProblem,
    budget: Budget,
    kept: Sequence[Expr] = (),
    kept_of: Callable[[Operator], Sequence[Expr]] = lambda _: (),
    units: int = EFFORT,
) -> Group | None:
    """Those of the reachable states that also keep the value of each of `kept`, and of `kept_of` a step.

    If spelling out the values is too much effort, only variables are permuted. None if that is too much too.
    """
    units += 2 * _PER_OPERATOR * min(len(templates(problem.operators)), _PAID_FOR)
    if _PER_OPERATOR * len(problem.operators) > units:
        return None
    goal, constraints = problem.goal, problem.constraints
    kept = [goal.holds, any_fault(goal.faults), constraints.holds, any_fault(constraints.faults), *kept]
    effort = Effort(units, budget.check)
    for widest in threshold(_WIDEST, large=3), 1:
        with effort.share(effort.left * 2 // 3) as part:
            circuit = Circuit(problem, widest, part)
            circuit.keep(kept)
            for operator in problem.operators:
                circuit.add(operator, kept_of(operator))
            circuit.effort = Effort(effort.left + part.left, budget.check)
            found: list[Generator] = []
            with suppress(GaveUp):  # those found so far make a subgroup
                found += generators(circuit, budget)
            return group_of(circuit, found)
    return None
