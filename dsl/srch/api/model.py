"""A model that has been loaded, and all that can be asked of it."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack

from srch.data.arguments import (
    Parameters,
    budget_of,
    expect,
    expect_function,
    own_arithmetic,
    with_files_read,
)
from srch.data.files import normalised
from srch.diagnosis.slips import refuse_slips
from srch.errors import LimitReached, Source, UsageError
from srch.frontends.sources import Sources
from srch.ground.grounder import Grounder
from srch.problem import outcome as raw
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import ConstraintProblem, PlanningProblem, Problem
from srch.results.answers import Plan, State, is_state_of, plain
from srch.results.replay import replayed
from srch.results.result import Result, cut_short
from srch.search.heuristics import check_heuristic
from srch.solvers import SOLVERS, Solver
from srch.solvers.guarantees import guarantee
from srch.solvers.settings import Settings, request
from srch.syntax import tree
from srch.system.budget import Budget
from srch.system.watchdog import watched

if TYPE_CHECKING:
    from srch.cluster import Address
    from srch.ground.inspection import Inspector
    from srch.results.report import Report
    from srch.search.census import Exploration, GraphExcerpt
    from srch.solving.given_start import GivenStarts
    from srch.stepping.space import StateSpace
    from srch.stepping.validation import Validation


Values = Mapping[str, Any]  # of all the variables, by name


class Model:
    """A model with its parameters set. It can be solved many times, and from several threads."""

    def __init__(
        self,
        problem: Problem,
        grounder: Grounder | None = None,
        params: Parameters | None = None,
        sources: Sources = (),
    ) -> None:
        self.problem = problem
        self._grounder = grounder
        self._params = params or {}
        self._sources = sources  # from which a cluster's workers can ground this very problem

    def __repr__(self) -> str:
        problem = self.problem
        name = f" {problem.declarations[0].span.source.name}" if problem.declarations else ""
        size = f"variables: {len(problem.variables):,}"
        if isinstance(problem, PlanningProblem):
            size += f", steps: {len(problem.operators):,}"
        return f"<Model{name}: {self.kind}, {size}>"

    @property
    def kind(self) -> str:
        """Either "planning" or "constraint"."""
        return self.problem.kind.value

    @property
    def maximizes(self) -> bool:
        """Whether a higher cost is better."""
        problem = self.problem
        return isinstance(problem, ConstraintProblem) and bool(
            problem.objective and problem.objective.maximize
        )

    # Variants

    def with_params(
        self,
        params: Parameters,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
    ) -> "Model":
        """The same text with these parameters changed and the others kept. Nothing is parsed again."""
        if self._grounder is None:
            raise UsageError("Only a model in srch's language has parameters.")
        budget = budget_of(budget, time_limit, memory_limit)
        changed = watched(budget, lambda: with_files_read(params))
        return grounded(self._grounder.module, {**self._params, **changed}, budget)

    def starting_at(self, start: Values) -> "Model":
        """The same planning model with one initial state. Nothing is grounded again."""
        problem = self._given_starts.problem_from(start)
        self._given_starts.refuse_negative_costs(problem, Budget())
        return self.restated(problem)

    def restated(self, problem: Problem) -> "Model":
        """The model of a problem that has the same variables."""
        return Model(problem, self._grounder, self._params)

    # Solving

    @own_arithmetic()
    def solve(
        self,
        solver: str = "auto",
        *,
        find: str = "one",
        start: Values | None = None,
        on_answer: Callable[[Any], object] | None = None,
        cluster: "Address | None" = None,
        trace: bool = False,
        explain: bool = False,
        watch: Callable[[Outcome], None] | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Find a best answer, list them all, or count them. A limit gives a result, not an error.

        `start` replaces the initial states. Work that does not depend on it is kept for the next call.
        `on_answer` takes each answer of `find="all"` as it is found, and the result then only counts them.
        `cluster` shares the search: a Dask client, a scheduler's address, or "local:N".
        `trace` records what the solver does, as `result.trace`.
        `explain` says why an unsolvable model is so, as `result.explanation`.
        `watch` is for srch's own workers: it sees the solver's raw outcome many times a second.
        """
        chosen, options = self._request(solver, find, settings)
        options, budget = options._replace(trace=bool(trace)), budget_of(budget, time_limit, memory_limit)
        options = options._replace(watch=watch or options.watch)
        expect_function("on_answer", on_answer)
        if on_answer is not None and options.question is not Question.ALL:
            raise UsageError("`on_answer` takes the answers of a list.", 'Use it with `find="all"`.')
        problem, run = self.problem, partial(self._outcome, chosen, budget=budget)
        if start is not None:
            problem = started = self._given_starts.problem_from(start)
            run = partial(self._given_starts.solve, started, chosen, budget=budget)
        if cluster is not None:
            from srch.solving.spreading import Origin, solve_spread

            origin = Origin(self._sources, self._params) if self._sources and start is None else None
            run = partial(solve_spread, cluster, origin, problem, run, budget)
        try:
            if on_answer is None:
                result = replayed(problem, outcome := run(options), options.question, budget)
                result = replace(result, guarantee=guarantee(chosen, problem, options, outcome))
            else:
                from srch.solving.streams import streamed

                result = streamed(problem, run, options, budget, on_answer)
        except LimitReached as limit:
            return cut_short(chosen.name, limit, budget)
        if explain and result.status is Status.UNSOLVABLE:
            from srch.results.explanation import explained

            options.watch(Outcome(result.solver, is_exhaustive=True))  # the verdict stands if this is killed
            result = explained(result, problem, budget)
            result.stats["peak_mb"] = budget.peak_mb
        return result

    def solutions(
        self,
        solver: str = "auto",
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Generator[State, None, None]:
        """A constraint model's best solutions, each found when it is asked for. A limit raises its error."""
        if isinstance(self.problem, PlanningProblem):
            raise UsageError("A planning model's answers are plans.", "Use `plans()`.")
        return self._answers(solver, None, budget_of(budget, time_limit, memory_limit), settings)

    def plans(
        self,
        solver: str = "auto",
        *,
        start: Values | None = None,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Generator[Plan, None, None]:
        """A planning model's cheapest plans, each found when it is asked for. A limit raises its error."""
        if isinstance(self.problem, ConstraintProblem):
            raise UsageError("A constraint model's answers are solutions.", "Use `solutions()`.")
        return self._answers(solver, start, budget_of(budget, time_limit, memory_limit), settings)

    def _answers(
        self, solver: str, start: Values | None, budget: Budget, settings: Settings
    ) -> Generator[Any, None, None]:
        from srch.solving.streams import lazily

        self._request(solver, "all", settings)  # a bad request fails now, not at the first answer
        if start is not None:
            self._given_starts.problem_from(start)
        solve = partial(self.solve, solver, find="all", start=start, budget=budget, **settings)
        return lazily(lambda offer: solve(on_answer=offer), budget)

    def _request(self, solver: str, find: str, settings: Settings) -> tuple[Solver, Options]:
        chosen, options = request(solver, find, settings)
        check_heuristic(options.heuristic, self.problem.estimate_names)
        return chosen, options

    def _outcome(self, solver: Solver, options: Options, budget: Budget) -> Outcome:
        return solver.solve(self.problem, options, budget)

    @cached_property
    def _given_starts(self) -> "GivenStarts":
        from srch.solving.given_start import GivenStarts

        return GivenStarts(self.space, is_ground_everywhere=self._grounder is not None)

    @own_arithmetic()
    def solve_each_start(
        self,
        solver: str = "auto",
        *,
        explain: bool = False,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Solve from every initial state. The result is that of the worst; its `starts` lists them all."""
        from srch.diagnosis.starts import Planner
        from srch.solving.each_start import solve_each

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError(
                "A constraint model has no initial states.", "Solve it once, or count its solutions."
            )
        chosen, options = self._request(solver, "one", settings)
        budget = budget_of(budget, time_limit, memory_limit)
        return solve_each(Planner(self.problem, chosen, options, budget), explain)

    # Inspecting

    def explore(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
    ) -> "Exploration":
        """Visit every reachable state of a planning model."""
        from srch.search.exploration import explore

        return explore(self._with_states(), budget_of(budget, time_limit, memory_limit))

    def state_graph(self, most: int, *, planned: bool = True, budget: Budget | None = None) -> "GraphExcerpt":
        """At most so many reachable states, nearest first. If `planned`, a cheapest plan is among them."""
        from srch.search.exploration import excerpt

        expect("most", most, int, "Give a number of states.")
        problem, budget = self._with_states(), budget_of(budget)
        answers = SOLVERS["ucs"].solve(problem, Options(), budget).answers if planned else []
        plan = next((answer for answer in answers if isinstance(answer, raw.Plan)), None)
        return excerpt(problem, plan, most, Budget())  # the work is small, and a limit may have been met

    def _with_states(self) -> PlanningProblem:
        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no states to explore.", "Count its solutions instead.")
        return self.problem

    @own_arithmetic()
    def check(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
    ) -> "Report":
        """Count the states, prove or refute each heuristic, and look for idle operators and faults."""
        from srch.results.report import report_on

        return report_on(self.problem, self.kind, budget_of(budget, time_limit, memory_limit))

    @own_arithmetic()
    def validate(self, answer: str, *, name: str = "<answer>", budget: Budget | None = None) -> "Validation":
        """Judge the text of a plan or an assignment; errors call it `name`."""
        from srch.stepping.validation import validate

        expect("answer", answer, str, "Give its text; `srch.read_text` reads a file.")
        return validate(self, Source(name, normalised(answer)), budget_of(budget))

    @own_arithmetic()
    def evaluate(self, expression: str, state: State) -> Any:
        """The value of any expression of the language in a state or a solution."""
        expect("expression", expression, str, "Give its text.")
        if not is_state_of(state, self.problem):
            raise UsageError("This is not a state of this model.", "Take one from a result or from `space`.")
        return plain(self.inspector.evaluate(expression, state.codes))

    @cached_property
    def space(self) -> "StateSpace":
        """A planning model's states and steps."""
        from srch.stepping.space import StateSpace

        if not isinstance(self.problem, PlanningProblem):
            raise UsageError("A constraint model has no steps.", "Solve it, or validate an assignment.")
        return StateSpace(self.problem, self.inspector)

    @cached_property
    def inspector(self) -> "Inspector":
        from srch.ground.inspection import Inspector

        if self._grounder is None:
            raise UsageError("This model has no source to read.", "Make it with `load` or `loads`.")
        return Inspector(self._grounder)


@own_arithmetic()
def grounded(module: tree.Module, params: Parameters, budget: Budget) -> Model:
    grounder = Grounder(module, params, budget)
    problem = grounder.problem()
    refuse_slips(problem, budget)
    return Model(problem, grounder, params, (module.span.source,))
