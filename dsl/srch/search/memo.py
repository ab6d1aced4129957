"""What the searches of one problem can keep from one start to the next. It serves one thread at a time."""

from typing import TYPE_CHECKING, cast

from srch.problem.problem import Estimate, PlanningProblem, RawState
from srch.search.compiled.problem import CompiledProblem
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.analysis.invariants import Invariants


class Memo:
    def __init__(self) -> None:
        self._compiled: CompiledProblem | None = None
        self._proofs: dict[Estimate, tuple[Invariants, bool]] = {}

    def compiled(self, problem: PlanningProblem, budget: Budget) -> CompiledProblem:
        """Generated code does not depend on the initial states."""
        if self._compiled:
            return self._compiled.reused(problem, budget)
        self._compiled = CompiledProblem(problem, budget)
        return self._compiled

    def is_consistent(self, invariants: "Invariants", estimate: Estimate) -> bool:
        """An earlier verdict rests on its own start's invariants, so it is reused only where they hold."""
        if estimate in self._proofs:
            earlier, verdict = self._proofs[estimate]
            earlier.budget = invariants.budget
            if earlier is invariants or earlier.hold_in(cast(RawState, invariants.problem.first)):
                return verdict
        from srch.analysis.consistency import is_consistent

        self._proofs[estimate] = invariants, is_consistent(invariants, estimate)
        return self._proofs[estimate][1]
