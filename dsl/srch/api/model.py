"""Load a model, then solve or explore it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from srch.api.files import FilePath, normalised, read_source
from srch.api.result import Result, cut_short, replayed
from srch.budget import Budget
from srch.errors import LimitReached, Source, UsageError
from srch.ground import ground
from srch.problem.outcome import Options, Question
from srch.problem.problem import PlanningProblem, Problem
from srch.solvers import KIND_NAMES, solver_named
from srch.syntax import parse

if TYPE_CHECKING:
    from srch.search import Exploration

Parameters = Mapping[str, object]

_LARGEST_SEED = 2**31 - 1
_MOST_THREADS = 1024


class Model:
    """A model with its parameters set. It can be solved many times, and from several threads."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    def kind(self) -> str:
        """Either "planning" or "constraint"."""
        return KIND_NAMES[type(self.problem)]

    def solve(
        self,
        solver: str = "auto",
        *,
        find: Literal["one", "all", "count"] | Question = "one",
        heuristic: str | None = None,
        threads: int | None = None,
        seed: int = 0,
        budget: Budget | None = None,
    ) -> Result:
        """Find a best answer, list them all, or count them. A limit gives a result, not an error."""
        options = _options(find, heuristic, threads, seed)
        budget = budget or Budget()
        try:
            outcome = solver_named(solver).solve(self.problem, options, budget)
        except LimitReached as limit:
            return cut_short(solver, limit, budget)
        return replayed(self.problem, outcome, options.question, budget)

    def explore(self, *, budget: Budget | None = None) -> "Exploration":
        """Visit every reachable state of a planning model."""
        from srch.search import explore

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no states to explore.", "Count its solutions instead.")
        return explore(self.problem, budget or Budget())


def _options(find: str, heuristic: str | None, threads: int | None, seed: int) -> Options:
    if find not in tuple(Question):
        raise UsageError(f"`find` cannot be `{find}`.", f"Use one of: {', '.join(Question)}.")
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise UsageError(f"There cannot be {threads} threads.", f"Give a number from 1 to {_MOST_THREADS}.")
    if not 0 <= seed <= _LARGEST_SEED:
        raise UsageError(f"The seed cannot be {seed}.", f"Give a number from 0 to {_LARGEST_SEED}.")
    return Options(Question(find), heuristic, threads, seed)


def load(path: FilePath, params: Parameters | None = None, *, budget: Budget | None = None) -> Model:
    """Read a model from a file. `params` replace the defaults of its `param` lines."""
    source = read_source(path)
    return loads(source.text, params, name=source.name, budget=budget)


def loads(
    text: str, params: Parameters | None = None, *, name: str = "<model>", budget: Budget | None = None
) -> Model:
    """Read a model from a text; errors call it `name`."""
    return Model(ground(parse(Source(name, normalised(text))), params or {}, budget or Budget()))
