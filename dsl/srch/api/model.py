"""Load a model, then solve, explore or check it."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from srch.api.answers import State, plain
from srch.api.files import FilePath, normalised, with_files_read
from srch.api.result import Result, cut_short, replayed
from srch.api.settings import Settings, check_heuristic, request
from srch.api.sources import Given, is_pddl, listed, one_model
from srch.budget import Budget
from srch.errors import LimitReached, Source, UsageError
from srch.ground.grounder import Grounder
from srch.problem.outcome import Options, Outcome, Plan, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.solvers import KIND_NAMES, Solver
from srch.syntax import parse

if TYPE_CHECKING:
    from srch.api.report import Report
    from srch.api.stepping.space import StateSpace
    from srch.api.stepping.validation import Validation
    from srch.ground.inspection import Inspector
    from srch.search import Exploration, StateGraph

Parameters = Mapping[str, object]


class Model:
    """A model with its parameters set. It can be solved many times, and from several threads."""

    def __init__(self, problem: Problem, grounder: Grounder | None = None) -> None:
        self.problem = problem
        self._grounder = grounder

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
        explain: bool = False,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Find a best answer, list them all, or count them. A limit gives a result, not an error.

        `trace` records what the solver does, as `result.trace`.
        `explain` says why an unsolvable model is so, as `result.explanation`.
        """
        chosen, options = request(solver, find, settings)
        options = options._replace(trace=trace)
        if isinstance(self.problem, ConstraintProblem):  # its solvers would not notice
            check_heuristic(options.heuristic, ())
        budget = budget or Budget()
        try:
            outcome = self._outcome(chosen, options, budget)
        except LimitReached as limit:
            return cut_short(chosen.name, limit, budget)
        result = replayed(self.problem, outcome, options.question, budget)
        if explain and result.status is Status.UNSOLVABLE:
            from srch.api.explanation import explained

            return explained(result, self.problem, budget)
        return result

    def _outcome(self, solver: Solver, options: Options, budget: Budget) -> Outcome:
        return solver.solve(self.problem, options, budget)

    def solve_each_start(
        self,
        solver: str = "auto",
        *,
        explain: bool = False,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Solve from every initial state. The result is that of the worst; its `starts` lists them all."""
        from srch.api.starts import solve_each
        from srch.diagnosis.starts import Planner

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError(
                "A constraint model has no initial states.", "Solve it once, or count its solutions."
            )
        chosen, options = request(solver, "one", settings)
        return solve_each(Planner(self.problem, chosen, options, budget or Budget()), explain)

    def explore(self, *, budget: Budget | None = None) -> "Exploration":
        """Visit every reachable state of a planning model."""
        from srch.search import explore

        return explore(self._with_states(), budget or Budget())

    def state_graph(self, most: int, *, planned: bool = True, budget: Budget | None = None) -> "StateGraph":
        """At most so many reachable states, nearest first. If `planned`, a cheapest plan is among them."""
        from srch.search import solve
        from srch.search.exploration import list_graph

        problem, budget = self._with_states(), budget or Budget()
        answers = solve(problem, "ucs", Options(), budget).answers if planned else []
        plan = next((answer for answer in answers if isinstance(answer, Plan)), None)
        return list_graph(problem, plan, most, Budget())  # the work is small, and a limit may have been met

    def _with_states(self) -> PlanningProblem:
        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no states to explore.", "Count its solutions instead.")
        return self.problem

    def check(self, *, budget: Budget | None = None) -> "Report":
        """Count the states, prove or refute each heuristic, and look for idle operators and faults."""
        from srch.api.report import report_on

        return report_on(self.problem, self.kind, budget or Budget())

    def validate(self, answer: str, *, name: str = "<answer>", budget: Budget | None = None) -> "Validation":
        """Judge the text of a plan or an assignment; errors call it `name`."""
        from srch.api.stepping.validation import validate

        return validate(self, Source(name, normalised(answer)), budget or Budget())

    def evaluate(self, expression: str, state: State) -> Any:
        """The value of any expression of the language in a state or a solution."""
        return plain(self.inspector.evaluate(expression, state.codes))

    def starting_at(self, state: State) -> "Model":
        """The same planning model with one initial state. Nothing is grounded again."""
        return self.restated(self.space.starting_at(state))

    def restated(self, problem: Problem) -> "Model":
        """The model of a problem that has the same variables."""
        return Model(problem, self._grounder)

    @cached_property
    def space(self) -> "StateSpace":
        """A planning model's states and steps."""
        from srch.api.stepping.space import StateSpace

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no steps.", "Solve it, or validate an assignment.")
        return StateSpace(self.problem, self.inspector)

    @cached_property
    def inspector(self) -> "Inspector":
        from srch.ground.inspection import Inspector

        if self._grounder is None:
            raise UsageError("This model has no source to read.", "Make it with `load` or `loads`.")
        return Inspector(self._grounder)


def load(path: Given, params: Parameters | FilePath | None = None, *, budget: Budget | None = None) -> Model:
    """Read a model from a file. `params` replace the defaults of its `param` lines.

    A PDDL domain and problem come as two arguments, or as a list.
    """
    if isinstance(params, str | PathLike):
        path, params = [*listed(path), params], None
    sources, budget = one_model(path), budget or Budget()
    if is_pddl(sources[0]):
        from srch.api.pddl import load_pddl

        return load_pddl(sources, params or {}, budget)
    grounder = Grounder(parse(sources[0]), with_files_read(params or {}), budget)
    return Model(grounder.problem(), grounder)


def loads(
    text: str, params: Parameters | None = None, *, name: str = "<model>", budget: Budget | None = None
) -> Model:
    """Read a model from a text; errors call it `name`. In PDDL, it holds a domain and a problem."""
    return load(Source(name, text), params, budget=budget)
