"""The adapter for CP-SAT.

`forms` lists the globals that it takes whole, `format` writes the flat model as text, `tuning` picks the
parameters, `limits` says which numbers are too large, and `child` calls the library.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from srch.constraints import flat
from srch.constraints.adapter import Adapter
from srch.constraints.cpsat.format import hint_text, level_text, model_text, objective_text
from srch.constraints.cpsat.forms import FORMS
from srch.constraints.cpsat.limits import TooWide, proofs_hold
from srch.constraints.cpsat.request import STOP, Request
from srch.constraints.cpsat.tuning import parameters_text
from srch.constraints.lowering import lower
from srch.constraints.lowering.symmetry import break_value_symmetry
from srch.constraints.updates import SearchMode, Update
from srch.errors import InternalError, LimitReached
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget
from srch.system.worker import WorkerProcess

_EXACT_FLOATS = 2**53
_STOPPING_SECONDS = 0.25


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    return _CpSat(problem, options, budget).solve()


class _CpSat(Adapter):
    name = "cpsat"
    server = "srch.constraints.cpsat.child:serve"
    counts = ("branches", "conflicts")

    def prepare(self) -> bool:
        problem, self.hint = self.problem, self.options.hint
        if not (self.options.counting or self.hint):  # breaking symmetry could rule out the hint
            problem, self.hint = break_value_symmetry(problem, self.budget.check)
        is_one = not self.options.counting
        self.model = lower(
            problem, FORMS, self.budget.check, self.listing, hint=self.options.hint, may_decide=is_one
        )
        if any(isinstance(each, flat.Clause) and not each.literals for each in self.model.constraints):
            return False
        self.multiplicity = self.model.multiplicity
        self.objective = self.model.objective or flat.Linear()
        self.trusted = proofs_hold(self.model)
        self.text = model_text(self.model, self.budget.check)
        return True

    def request(self, mode: SearchMode, least: int | None) -> Request:
        text = self.text
        if least is not None:
            # Under an objective CP-SAT lists only improvements, so the optimum becomes a constraint.
            text += level_text(self.objective, least)
        elif self.problem.objective:
            text += objective_text(self.objective)
        if self.hint and mode is SearchMode.BEST:
            text += hint_text(self.model.encode(self.hint))
        parameters = parameters_text(self.model, self.options, enumerating=mode is not SearchMode.BEST)
        return Request(text, parameters, mode)

    def decode(self, solution: Sequence[int]) -> RawState:
        return self.model.decode(solution)

    def cost(self, solution: Sequence[int]) -> int:
        return self.objective.value(solution)

    def on_update(self, update: Update) -> None:
        bound = update.bound if self.trusted and self.problem.objective else None
        if bound is not None and abs(bound) < _EXACT_FLOATS:
            self.outcome.bound = self.problem.sign * (math.floor(bound) + self.objective.offset)
        if update.failure:
            raise _error(*update.failure)

    def last_updates(self, child: WorkerProcess) -> Iterator[Update]:
        child.send(STOP)
        with suppress(LimitReached), self.budget.grace(_STOPPING_SECONDS):
            while True:
                update: Update = child.receive()
                yield update
                if update.finished:
                    return
        # CP-SAT has not answered, so a count of 0 only means that it is not known.
        self.outcome.stats = {name: count for name, count in self.outcome.stats.items() if count}

    def accept_proof(self) -> None:
        if not self.trusted:
            raise TooWide("prove that it has missed no solution")


def _error(status: str, complaint: str) -> Exception:
    if status != "MODEL_INVALID":
        return LimitReached("CP-SAT stopped before it had finished.")
    # There is no complaint if it was presolve that made numbers too large.
    signs = ("overflow", "int64", "too large", "out of range")
    if not complaint or any(sign in complaint.lower() for sign in signs):
        return TooWide()
    return InternalError(f"CP-SAT refused the model: {complaint[:300]}")
