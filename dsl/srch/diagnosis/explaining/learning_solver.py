"""A solver of conditions for models of any size: what the built-in solver cannot decide goes to CP-SAT."""

from collections.abc import Sequence

from srch.constraints.cpsat.queries import Reply, query
from srch.diagnosis.condition_solver import ConditionSolver, Part
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Var
from srch.problem.outcome import Status
from srch.problem.problem import Condition, Problem, RawState
from srch.system.budget import Budget
from srch.system.paths import threshold

_A_SECOND = (
    100_000_000  # about as much of the built-in solver's work as is one of CP-SAT's deterministic seconds
)
_EFFORT = 12 * _A_SECOND
_SECONDS_FOR_A_TEST = 2
_LARGEST_BUILT_IN = _A_SECOND // 10  # a part that takes longer to set up goes straight to CP-SAT


class LearningSolver(ConditionSolver):
    def __init__(self, problem: Problem, budget: Budget, fixed: Sequence[int | None] = ()) -> None:
        super().__init__(problem, budget, fixed, threshold(_EFFORT, impatient=1))

    def core(self, conditions: list[Condition]) -> list[Condition]:
        """Of conditions that clash, those that CP-SAT's refutation rests on; all of them if it finds none."""
        switches, switched = with_switches(conditions)
        with self._noting_limits():
            if part := self._part(switched, switches, None):
                reply = self._query(part, part.problem.variables[: len(switches)])
                return [conditions[at] for at in sorted(var.index for var in reply.core)] or conditions
        return conditions

    def _search(self, part: Part, is_ordered: bool) -> tuple[Status, RawState | None]:
        found: tuple[Status, RawState | None] = Status.UNKNOWN, None
        if part.size <= threshold(_LARGEST_BUILT_IN, large=0):
            found = super()._search(part, is_ordered)
        elif self._is_refuted(part):
            return Status.UNSOLVABLE, None
        if _is_final(part, found[0]):
            return found
        reply = self._query(part, ())
        return found if reply.status is Status.UNKNOWN else (reply.status, reply.solution)

    def _query(self, part: Part, assumed: Sequence[Var]) -> Reply:
        reply = query(part.problem, assumed, _SECONDS_FOR_A_TEST, self.budget)
        self.left -= part.size if _is_final(part, reply.status) else _SECONDS_FOR_A_TEST * _A_SECOND
        return reply


def _is_final(part: Part, status: Status) -> bool:
    return status is not Status.UNKNOWN and not (status is Status.SOLVED and part.problem.objective)


def with_switches(conditions: Sequence[Condition]) -> tuple[list[Var], list[Condition]]:
    """A new 0..1 variable for each condition, and the conditions that each holds if its variable is 1."""
    switches = [Var(-1, "switch", Domain.between(0, 1), (1, 0)) for _ in conditions]
    pairs = zip(switches, conditions, strict=True)
    return switches, [each._replace(expr=build.implies(switch, each.expr)) for switch, each in pairs]
