"""The adapter for SCIP, a solver of integer programs that comes with OR-Tools.

`program` writes the flat model as linear rows, `child` calls the library and checks its solutions in whole
numbers, and `tolerances` says when its proofs may be believed.
"""

import math
from collections.abc import Sequence

from srch.constraints.adapter import Adapter, Unfit
from srch.constraints.flat import Linear
from srch.constraints.lowering import lower
from srch.constraints.mip import tolerances
from srch.constraints.mip.program import FORMS, program_of
from srch.constraints.mip.request import Request
from srch.constraints.updates import SearchMode, Update
from srch.problem.evaluator import evaluate
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    return Mip(problem, options, budget).solve()


class Mip(Adapter):
    name = "mip"
    server = "srch.constraints.mip.child:serve"
    counts = ("nodes",)

    _is_prepared = _is_refuted = False

    def prepare(self) -> bool:
        if not self._is_prepared:
            self.model = lower(
                self.problem,
                FORMS,
                self.budget.check,
                listing=False,
                linear=True,
                hint=self.options.hint,
                may_decide=True,
            )
            self.program = program_of(self.model, self.budget.check)
            if not tolerances.fits(self.program):
                raise _too_large("hold them")
            self.trusted, self._is_prepared = tolerances.proofs_hold(self.program), True
        return all(row.terms or (row.lo or 0) <= 0 <= (row.hi or 0) for row in self.program.rows)

    def request(self, mode: SearchMode, least: int | None) -> Request:
        hint = self.model.encode(self.options.hint or ())
        return Request(self.program, hint, self.options.seed)

    def decode(self, solution: Sequence[int]) -> RawState:
        return self.model.decode(solution)

    def cost(self, solution: Sequence[int]) -> int:
        """From the problem itself, since the program may overstate a maximum."""
        goal = self.problem.objective
        return self.problem.sign * evaluate(goal.expr, self.decode(solution)) if goal else 0

    def on_update(self, update: Update) -> None:
        outcome, sign = self.outcome, self.problem.sign
        self._is_refuted = update.bound == math.inf
        if (
            self.trusted
            and self.problem.objective
            and update.bound is not None
            and math.isfinite(update.bound)
        ):
            least = math.ceil(update.bound - tolerances.MARGIN) * self.program.step
            least += (self.model.objective or Linear()).offset
            if outcome.cost is not None and least > sign * outcome.cost:
                self.trusted = False  # its own answer contradicts it
            outcome.bound = sign * least if self.trusted else None
        if update.failure:
            raise Unfit("SCIP stopped before it had finished.")

    def accept_proof(self) -> None:
        outcome = self.outcome
        if not (self.trusted and (outcome.bound == outcome.cost if outcome.answers else self._is_refuted)):
            raise _too_large("prove that it has missed no solution")


def _too_large(purpose: str) -> Unfit:
    cause = f"The model's numbers are too large for SCIP, which works in floating point, to {purpose}."
    return Unfit(cause, "Use `cpsat`, or coarser units.")
