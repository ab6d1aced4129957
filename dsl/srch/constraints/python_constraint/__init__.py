"""The adapter for python-constraint.

The library tests Python functions of listed values, so this takes expressions from the lowering passes before
they are flattened. There are then no helper variables, to widen the search or to multiply its solutions.
"""

from collections.abc import Sequence
from importlib.util import find_spec

from srch.constraints.adapter import Adapter
from srch.constraints.python_constraint.request import Request
from srch.constraints.python_constraint.scopes import scoped
from srch.constraints.updates import SearchMode
from srch.errors import Refused
from srch.problem import build
from srch.problem.evaluator import Program
from srch.problem.expr import postorder
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, RawState
from srch.system.budget import Budget


def solve(problem: ConstraintProblem, options: Options, budget: Budget) -> Outcome:
    if not find_spec("constraint"):
        cause = "`python-constraint2` is not installed; it has no wheels for Intel Macs."
        return Outcome().stopped_by(Refused(cause, "Try `ac3`."))
    return _PythonConstraint(problem, options, budget).solve()


class _PythonConstraint(Adapter):
    name = "python-constraint"
    server = "srch.constraints.python_constraint.child:serve"
    counts = ("assignments",)

    def prepare(self) -> bool:
        self.system, self.variables, self.multiplicity = scoped(self.problem, self.budget.check, self.listing)
        self.outputs = Program(self.system.outputs)
        self.objective = Program([self.system.objective])
        return build.FALSE not in self.system.conditions

    def request(self, mode: SearchMode, least: int | None) -> Request:
        _, conditions, objective = self.system
        most = objective.hi if least is None else least
        return Request(postorder([*conditions, objective]), self.variables, conditions, objective, most, mode)

    def decode(self, solution: Sequence[int]) -> RawState:
        return tuple(self.outputs(self._state(solution)))

    def cost(self, solution: Sequence[int]) -> int:
        return self.objective(self._state(solution))[0]

    def _state(self, solution: Sequence[int]) -> list[int]:
        state = [0] * len(self.problem.variables)
        for var, value in zip(self.variables, solution, strict=True):
            state[var.index] = value
        return state
