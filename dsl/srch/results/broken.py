"""The cases of soft constraints that a solution breaks."""

from typing import Any, NamedTuple

from srch.problem.evaluator import Program
from srch.results.answers import Amount, State
from srch.results.explanation import LineInstance, line_instance
from srch.results.plain_data import for_json


class Broken(NamedTuple):
    line: LineInstance
    cost: Amount

    @property
    def name(self) -> str:
        """Of the constraint; empty if it has none."""
        return self.line.name

    @property
    def values(self) -> dict[str, Any]:
        """Of the constraint's loops."""
        return self.line.values

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        return for_json({**self.line.as_dict(exact=True), "cost": self.cost}, exact)


def broken_in(solution: State) -> list[Broken]:
    problem = solution.problem
    held = Program([case.condition.expr for case in problem.soft])(solution.codes)
    return [
        Broken(line_instance(problem, condition._replace(read_again=None)), cost)
        for (condition, cost), holds in zip(problem.soft, held, strict=True)
        if not holds
    ]
