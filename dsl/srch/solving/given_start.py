"""One planning model, solved from one given start after another."""

from collections.abc import Mapping
from typing import Any, cast

from srch.data.arguments import plain_values
from srch.diagnosis.slips.costs import Costs
from srch.diagnosis.starts import Planner
from srch.errors import UsageError
from srch.problem import problem as ground
from srch.problem.evaluator import Evaluator
from srch.problem.initial import starting_at
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import PlanningProblem
from srch.results.answers import is_state_of
from srch.solvers import Solver
from srch.stepping.cells import Cells, Variables
from srch.stepping.notation import Pairs
from srch.stepping.space import StateSpace
from srch.syntax import tree
from srch.system.budget import Budget


class GivenStarts:
    """Holds only what is true whatever the start: generated code, and the exact costs of listed states."""

    def __init__(self, space: StateSpace, is_ground_everywhere: bool) -> None:
        """A PDDL task is not `is_ground_everywhere`, but only in the states that its own start reaches."""
        self.problem = space.problem
        self._inspector = space.inspector
        self._is_ground_everywhere = is_ground_everywhere
        self._variables = Variables(self.problem)
        self._idle: list[Planner] = []  # generated code has scratch arrays, so each serves one thread
        self._costs: Costs | None = None

    def problem_from(self, start: Mapping[str, Any]) -> PlanningProblem:
        codes = tuple(start.codes) if is_state_of(start, self.problem) else self._encoded(start)
        problem = starting_at(self.problem, codes)
        if not Evaluator(problem).is_initial(codes):
            reason = self._inspector.unmet(tree.Constraint, codes)[0]
            raise UsageError(f"The start breaks a constraint. {reason.cause}", reason.advice, reason.span)
        return problem

    def refuse_negative_costs(self, problem: PlanningProblem, budget: Budget) -> None:
        """Another start reaches other states than those that were examined when the model was loaded."""
        if self._costs is None:
            self._costs = Costs(self.problem, budget)
        self._costs.refuse_negative(problem, budget)

    def _encoded(self, start: object) -> ground.State:
        if not self._is_ground_everywhere:
            raise UsageError("A PDDL task starts only from its own states.", "Take one from `model.space`.")
        cells = Cells(self._variables)
        for name, value in plain_values("start", start).items():
            given = Pairs(value.items()) if isinstance(value, dict) else value
            cells.set_whole(self._variables.named(name), given)
        # A variable that is left out cannot keep its first value, which may have been computed from others.
        for reason in (*cells.outside.values(), *cells.missing(self.problem.variables)):
            raise UsageError(reason.cause, "A start gives each variable a value of its domain.", reason.span)
        return tuple(cells.codes[var] for var in self.problem.variables)

    def solve(self, problem: PlanningProblem, solver: Solver, options: Options, budget: Budget) -> Outcome:
        self.refuse_negative_costs(problem, budget)
        try:
            planner = self._idle.pop()
        except IndexError:
            planner = Planner(self.problem, solver, options, budget)
        outcome = planner.solve_another(cast(ground.State, problem.first), solver, options, budget)
        self._idle.append(planner)  # not after an error, which may have left a fault noted in the code
        return outcome
