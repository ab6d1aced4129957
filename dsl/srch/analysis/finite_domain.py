"""A planning problem as a finite-domain task, on which proofs, derived heuristics and translations rest.

The task has the problem's own variables and states. Its operators are the `cases` of the problem's, and each
user says how finely to split them, by a pivot rule. A task that comes from STRIPS needs no splitting.

What holds     Every step of the problem is a step of exactly one case, with the same result and cost.
Constraints    A step applies only if the state after it meets `problem.constraints`. No case tests that.
Faults         With `avoids_faults`, no case applies where its operator meets a fault, so the cases take no
               step but the problem's. Otherwise they may, which is sound for a bound or an invariant.
Effort         All work on the cases is charged to one `Effort`, which raises GaveUp when it is spent. The
               cases seen until then are only some of the task's, so nothing follows from them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from srch.analysis.cases import Case, PivotRule, split
from srch.analysis.effort import Effort
from srch.analysis.regions.region import Region
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Table, Var, variables_of
from srch.problem.families import Family
from srch.problem.globals.distinct import all_different
from srch.problem.initial import some_initial_states
from srch.problem.problem import Condition, Operator, PlanningProblem, Requirement, any_fault

EFFORT = 40_000_000  # what a derived heuristic may spend on its task

_MOST_GOAL_TRIALS = 30_000


class FiniteDomainTask:
    def __init__(
        self, problem: PlanningProblem, effort: Effort, widest: int, avoids_faults: bool = False
    ) -> None:
        """A test of one variable with at most `widest` values becomes the set of those that pass it."""
        self.problem = problem
        self.everywhere = Region(effort, widest)
        self.avoids_faults = avoids_faults

    def cases(self, rule: PivotRule, most: float = math.inf) -> Iterator[Case]:
        """Each operator in turn, `split` by a rule into about `most` cases or fewer."""
        for index, operator in enumerate(self.problem.operators):
            if case := self.whole(index, operator):
                yield from split(case, rule, most)

    def whole(self, index: int, group: Operator | Family) -> Case | None:
        """An operator as one case; None if it plainly never applies.

        A family is one case too, in which its row is a free variable that fixes its key.
        """
        operator, start = group.template if isinstance(group, Family) else group, self.everywhere
        if isinstance(group, Family):
            start.effort.spend(2 * len(group.rows))
            keys = dict(zip(group.rows, group.values, strict=True))
            if len(keys) == len(group.rows):
                start = start.using(start.effort)
                start.fixed[group.key] = build.lookup(Table(keys, group.key.lo), [group.row])
        sound = [build.negation(any_fault(operator.faults))] if self.avoids_faults else []
        region = start.where([operator.guard, *sound])
        return Case.of(index, operator, region) if region else None

    @property
    def goal(self) -> Region | None:
        """The goal states, exactly; None if there are plainly none."""
        return self.everywhere.where([self.problem.goal.holds])

    def goal_values(self, distinct: Sequence[Var] = ()) -> dict[Var, Domain]:
        """The goal, relaxed to a set of values for each variable. Those of `distinct` are known to differ."""
        problem, goal = self.problem, self.goal
        if goal is None:
            return dict.fromkeys(problem.variables, Domain.of(()))
        read = variables_of(goal.conditions)
        if not read or any(var.domain.size > goal.widest for var in read):
            return goal.domains
        # Tests that tie variables together, as in `increasing(xs)`, often leave few states: list them.
        tests = [test for test in goal.tests if test.sole is None or test.sole in read]
        tests.append(
            all_different(goal.simplify([var for var in distinct if var in read or var in goal.fixed]))
        )
        span = problem.goal.conditions[0].span
        listing = replace(
            problem,
            first=tuple(None if var in read else var.lo for var in problem.variables),
            initially=Requirement(tuple(Condition(test, span) for test in tests)),
            constraints=Requirement(),
        )
        states, are_all = some_initial_states(
            listing, _MOST_GOAL_TRIALS, _MOST_GOAL_TRIALS, goal.effort.check
        )
        listed = {var: Domain.of(state[var.index] for state in states) for var in read if are_all}
        return goal.domains | listed
