"""Load a model, then solve, explore or check it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from srch.api.files import FilePath, normalised, read_source
from srch.api.result import Result, cut_short, replayed
from srch.api.settings import Settings, check_heuristic, request
from srch.budget import Budget
from srch.errors import LimitReached, Source, UsageError
from srch.ground import ground
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.solvers import KIND_NAMES
from srch.syntax import parse

if TYPE_CHECKING:
    from srch.api.report import Report
    from srch.search import Exploration

Parameters = Mapping[str, object]


class Model:
    """A model with its parameters set. It can be solved many times, and from several threads."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    def kind(self) -> str:
        """Either "planning" or "constraint"."""
        return KIND_NAMES[type(self.problem)]

    @property
    def maximizes(self) -> bool:
        """Whether a higher cost is better."""
        problem = self.problem
        return isinstance(problem, ConstraintProblem) and bool(
            problem.objective and problem.objective.maximize
        )

    def solve(
        self,
        solver: str = "auto",
        *,
        find: str = "one",
        trace: bool = False,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Find a best answer, list them all, or count them. A limit gives a result, not an error.

        `trace` records what the solver does, as `result.trace`.
        """
        chosen, options = request(solver, find, settings)
        options = options._replace(trace=trace)
        if isinstance(self.problem, ConstraintProblem):  # its solvers would not notice
            check_heuristic(options.heuristic, ())
        budget = budget or Budget()
        try:
            outcome = chosen.solve(self.problem, options, budget)
        except LimitReached as limit:
            return cut_short(chosen.name, limit, budget)
        return replayed(self.problem, outcome, options.question, budget)

    def explore(self, *, budget: Budget | None = None) -> "Exploration":
        """Visit every reachable state of a planning model."""
        from srch.search import explore

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no states to explore.", "Count its solutions instead.")
        return explore(self.problem, budget or Budget())

    def check(self, *, budget: Budget | None = None) -> "Report":
        """Count the states, prove or refute each heuristic, and look for idle operators and faults."""
        from srch.api.report import report_on

        return report_on(self.problem, self.kind, budget or Budget())


def load(path: FilePath, params: Parameters | None = None, *, budget: Budget | None = None) -> Model:
    """Read a model from a file. `params` replace the defaults of its `param` lines."""
    source = read_source(path)
    return loads(source.text, params, name=source.name, budget=budget)


def loads(
    text: str, params: Parameters | None = None, *, name: str = "<model>", budget: Budget | None = None
) -> Model:
    """Read a model from a text; errors call it `name`."""
    return Model(ground(parse(Source(name, normalised(text))), params or {}, budget or Budget()))
