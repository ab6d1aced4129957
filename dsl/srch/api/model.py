"""A model that has been loaded, and all that can be asked of it."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack, cast

from srch.data.files import FilePath, normalised
from srch.data.parameters import Parameters
from srch.errors import LimitReached, Source, UsageError
from srch.frontends import problem_of
from srch.frontends.front_end import FrontEnd
from srch.problem.outcome import Options, Outcome, Question
from srch.problem.problem import Kind, PlanningProblem, Problem, RawPlan, RawState
from srch.results.answers import Plan, State, Step, is_state_of, plain
from srch.results.result import Result, cut_short
from srch.search.heuristics import check_heuristic
from srch.solvers import AUTO, SOLVERS, Solver
from srch.solvers.settings import Settings, request
from srch.solving.run import Solve, result_of
from srch.system.arguments import budget_of, check_function, check_type, default_decimal_context
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.cluster import Address
    from srch.results.report import Report
    from srch.search.census import Exploration, GraphExcerpt
    from srch.solving.given_start import GivenStarts
    from srch.stepping.matches import Match
    from srch.stepping.space import StateSpace
    from srch.stepping.validation import Validation

Values = Mapping[str, Any]  # of all the variables, by name


class Model:
    """A model with its parameters set. It can be solved many times, and from several threads."""

    def __init__(self, problem: Problem, front_end: FrontEnd | None = None) -> None:
        """The problem is the front end's own, or that one with another start or with rules relaxed."""
        self.problem = problem
        self._front_end = front_end
        self._relaxed: tuple[str, ...] = ()

    def __repr__(self) -> str:
        problem = self.problem
        name = f" {problem.declarations[0].span.source.name}" if problem.declarations else ""
        sizes = ", ".join(f"{part}: {count:,}" for part, count in problem.sizes.items())
        return f"<Model{name}: {self.kind}, {sizes}>"

    @property
    def kind(self) -> str:
        """One of "planning", "constraint" and "game"."""
        return self.problem.kind.value

    @property
    def maximizes(self) -> bool:
        """Whether a higher cost is better."""
        return self.problem.sign < 0

    # Variants

    @default_decimal_context()
    def with_params(
        self,
        params: Parameters,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
    ) -> "Model":
        """The same text with these parameters changed and the others kept. Nothing is parsed again.

        The start of `starting_at` is kept too. It is an error if it does not fit the new variables.
        """
        front_end = self.dialect.with_params(params, budget_of(budget, time_limit, memory_limit))
        changed = Model(front_end.problem, front_end)
        if self.problem is self.dialect.problem or self._relaxed:
            return changed.relaxed(self._relaxed)
        return changed.starting_at(State(self.problem, cast(RawState, self.space.problem.first)))

    def starting_at(self, start: Values) -> "Model":
        """The same planning model with one initial state. Nothing is grounded again."""
        problem = self._started(start)
        self._given_starts.refuse_negative_costs(problem, Budget())
        return Model(problem, self._front_end)

    def relaxed(self, names: str | Iterable[str]) -> "Model":
        """The same constraint model, in which these named rules are soft. Nothing is grounded again.

        Breaking the fewest of their cases ranks before the model's own objective.
        """
        check_type("relax", names, Iterable, "Give a constraint's name, or a list of them.")
        if not (listed := [names] if isinstance(names, str) else list(names)):
            return self
        from srch.solving.relaxing import relaxed

        for name in listed:
            check_type("relax", name, str, "Give a constraint's name, or a list of them.")
        every = (*self._relaxed, *listed)
        model = Model(relaxed(self.dialect.problem, self.dialect.rules, every), self._front_end)
        model._relaxed = every
        return model

    @default_decimal_context()
    def blind(self, *, budget: Budget | None = None) -> "Model":
        """The planning model whose plans work from every initial state of this one. It can only be solved."""
        from srch.solving.beliefs import blind

        return Model(blind(self.problem, budget_of(budget)))

    # Solving

    @default_decimal_context()
    def solve(
        self,
        solver: str = "auto",
        *,
        find: str = "one",
        start: Values | None = None,
        share: bool = False,
        relax: str | Iterable[str] = (),
        hint: "Result | Plan | Values | FilePath | None" = None,
        on_answer: Callable[[Any], object] | None = None,
        on_improve: Callable[[Result], object] | None = None,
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
        `share` answers for that start by one search back from the goals, which later starts share.
        `relax` makes named constraints soft, as `relaxed` does.
        `hint` is an earlier answer to start from, or the name of a file that holds one.
        `on_improve` is given a result for each better answer, as it is found.
        `on_answer` takes each answer of `find="all"` as it is found, and the result then only counts them.
        `cluster` shares the search: a Dask client, a scheduler's address, or "local:N".
        `trace` records what the solver does, as `result.trace`.
        `explain` says why an unsolvable model is so, as `result.explanation`.
        `watch` is given the solver's outcome so far, many times a second, in the Problem's own integers.
        """
        chosen, options = self._request(solver, find, settings)
        check_function("on_answer", on_answer)
        check_function("on_improve", on_improve)
        check_function("watch", watch)
        if on_answer is not None and options.question is not Question.ALL:
            raise UsageError("`on_answer` takes the answers of a list.", 'Use it with `find="all"`.')
        if share and start is None:
            raise UsageError("`share` shares one search among starts.", "Give a `start`, or drop `share`.")
        if share and (chosen is not AUTO or options != Options() or trace or cluster is not None):
            cause = "`share` finds one cheapest plan by a search of its own."
            raise UsageError(cause, "Drop it, or give no solver, option, `find`, `trace` or `cluster`.")
        options = options._replace(trace=bool(trace), watch=watch or options.watch)
        budget = budget_of(budget, time_limit, memory_limit)
        model = self.relaxed(relax or ())
        problem, note = model.problem if start is None else self._started(start), None
        if hint is not None:
            self._refuse_game("takes no `hint`")
            from srch.stepping.hints import hinted

            try:
                options, note = hinted(Model(problem, self._front_end), hint, options, budget)
            except LimitReached as limit:
                return cut_short(chosen.name, limit, budget)
        solve: Solve = chosen.solve if start is None else partial(self._given_starts.solve, chosen, share)
        if cluster is not None:
            from srch.solving.spreading import solve_spread

            solve = partial(solve_spread, cluster, self._recipe_for(problem), solve)
        result = result_of(
            problem,
            chosen,
            options,
            budget,
            solve=solve,
            on_answer=on_answer,
            on_improve=on_improve,
            explain=explain,
        )
        return replace(result, note=f"{note} {result.note or ''}".rstrip()) if note else result

    @default_decimal_context()
    def best_move(
        self,
        state: Values | None = None,
        solver: str = "auto",
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
        **settings: Unpack[Settings],
    ) -> Step | None:
        """In a game, the best step for the side that is to move. None where play stops or chance draws.

        A limit gives the best so far, and raises its error only if there is none.
        """
        self._require_game()
        chosen, options = self._request(solver, "one", settings)
        game, budget = (
            self.problem if state is None else self._started(state),
            budget_of(budget, time_limit, memory_limit),
        )
        solve = partial(self._given_starts.solve, chosen, False)
        result = result_of(game, chosen, options._replace(wants_only_move=True), budget, solve=solve)
        if result.stopped and not (result.game and result.game.line):
            raise Outcome(stop=result.stopped, reason=result.reason).limit()
        return result.move

    def match(self, side: str = "you", solver: str = "auto", **settings: Unpack[Settings]) -> "Match":
        """A game against srch, as "you", the "opponent" or "both". `seed` rolls the dice."""
        from srch.stepping.matches import Match

        self._require_game()
        return Match(self.space, side, *self._request(solver, "one", settings))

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
        self._require_answers("solution")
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
        self._require_answers("plan")
        self._refuse_game("lists no plans", '`solve(find="all")` gives the value of each first move.')
        return self._answers(solver, start, budget_of(budget, time_limit, memory_limit), settings)

    @default_decimal_context()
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

        from srch.solving.each_start import solve_each

        self._refuse_game("has one initial state")
        problem = self._planning_problem("initial states", "Solve it once, or count its solutions.")
        chosen, options = self._request(solver, "one", settings)
        return solve_each(problem, chosen, options, budget_of(budget, time_limit, memory_limit), explain)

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

        return explore(
            self._planning_problem("states to explore"), budget_of(budget, time_limit, memory_limit)
        )

    def state_graph(self, most: int, *, planned: bool = True, budget: Budget | None = None) -> "GraphExcerpt":
        """At most so many reachable states, nearest first. If `planned`, a cheapest plan is among them."""
        from srch.search.exploration import excerpt

        check_type("most", most, int, "Give a number of states.")
        problem, budget = self._planning_problem("states to explore"), budget_of(budget)
        answers = SOLVERS["ucs"].solve(problem, Options(), budget).answers if planned else []
        plan = next((answer for answer in answers if isinstance(answer, RawPlan)), None)
        return excerpt(problem, plan, most, Budget())  # the work is small, and a limit may have been met

    @default_decimal_context()
    def check(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: float | None = None,
        budget: Budget | None = None,
    ) -> "Report":
        """Count the states, prove or refute each heuristic, and look for idle operators and faults."""
        from srch.results.report import report_on

        return report_on(self.problem, budget_of(budget, time_limit, memory_limit))

    @default_decimal_context()
    def validate(
        self, answer: str | PathLike[str], *, name: str = "<answer>", budget: Budget | None = None
    ) -> "Validation":
        """Judge a plan or an assignment: a file's Path, or a text that errors call `name`."""
        from srch.stepping.validation import validate
        from srch.stepping.workbook import read_answer

        check_type("answer", answer, str | PathLike, "Give its text, or its file as a Path.")
        source = (
            Source(name, normalised(answer)) if isinstance(answer, str) else read_answer(answer, self.problem)
        )
        return validate(self, source, budget_of(budget))

    @default_decimal_context()
    def evaluate(self, expression: str, state: State) -> Any:
        """The value of any expression of the language in a state or a solution."""
        check_type("expression", expression, str, "Give its text.")
        if not is_state_of(state, self.problem):
            raise UsageError("This is not a state of this model.", "Take one from a result or from `space`.")
        return plain(self.dialect.inspector.evaluate(expression, state.codes))

    @cached_property
    def space(self) -> "StateSpace":
        """A planning model's states and steps."""
        from srch.stepping.space import StateSpace

        return StateSpace(
            self._planning_problem("steps", "Solve it, or validate an assignment."), self.dialect
        )

    @property
    def dialect(self) -> FrontEnd:
        """How the model's language writes steps, and reads its lines again."""
        if self._front_end is None:
            raise UsageError("This model has no source to read.", "Make it with `load` or `loads`.")
        return self._front_end

    # Helpers

    def _require_answers(self, name: str) -> None:
        if (own := self.problem.answer_name) != name:
            raise UsageError(f"A {self.kind} model's answers are {own}s.", f"Use `{own}s()`.")

    def _require_game(self) -> None:
        if self.problem.kind is not Kind.GAME:
            raise UsageError(
                f"A {self.kind} model is no game.", "A game has an `opponent` or a `chance` line."
            )

    def _refuse_game(self, fact: str, advice: str = "") -> None:
        if self.problem.kind is Kind.GAME:
            raise UsageError(f"A game {fact}.", advice)

    def _planning_problem(self, needed: str, advice: str = "Count its solutions instead.") -> PlanningProblem:
        if not self.problem.has_states:
            raise UsageError(f"A {self.kind} model has no {needed}.", advice)
        return cast(PlanningProblem, self.problem)

    def _request(self, solver: str, find: str, settings: Settings) -> tuple[Solver, Options]:
        chosen, options = request(solver, find, settings)
        check_heuristic(options.heuristic, self.problem.estimate_names)
        return chosen, options

    def _answers(
        self, solver: str, start: Values | None, budget: Budget, settings: Settings
    ) -> Generator[Any, None, None]:
        from srch.solving.streams import lazily

        self._request(solver, "all", settings)  # a bad request fails now, not at the first answer
        if start is not None:
            self._started(start)
        solve = partial(self.solve, solver, find="all", start=start, budget=budget, **settings)
        return lazily(lambda offer: solve(on_answer=offer), budget)

    def _started(self, start: Values) -> PlanningProblem:
        from srch.problem.initial import starting_at
        from srch.stepping.starts import any_start

        return starting_at(self.space.problem, any_start(self.space, start))

    @cached_property
    def _given_starts(self) -> "GivenStarts":
        from srch.solving.given_start import GivenStarts

        return GivenStarts(self.space.problem)

    def _recipe_for(self, problem: Problem) -> Callable[[Budget], Problem] | None:
        """How a cluster's worker makes this problem. None unless it is the very one that the text gives."""
        front_end = self._front_end
        if front_end is None or front_end.problem is not problem:
            return None
        return partial(problem_of, front_end.sources, front_end.params)
