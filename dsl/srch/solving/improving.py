"""A run as it goes: each better answer, and each change of the cost or the bound."""

from collections.abc import Callable
from dataclasses import replace

from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import Problem, beats
from srch.results.replay import replayed
from srch.results.result import Moment, Result
from srch.solvers import Solver
from srch.solving.streams import Escape
from srch.system.budget import Budget


class Improvements:
    """Every solver shows its outcome to a `watch` as it works, so this one serves them all."""

    def __init__(
        self, problem: Problem, solver: Solver, on_improve: Callable[[Result], object] | None
    ) -> None:
        self._problem, self._solver, self._on_improve = problem, solver, on_improve
        self.history: list[Moment] = []
        self._latest: tuple[int | None, int | None] = None, None  # the cost and the bound
        self._best: Outcome | None = None  # the last that was handed on
        self._move: list[int] = []  # and its first move, in a game

    def solve(
        self,
        solve: Callable[[Problem, Options, Budget], Outcome],
        problem: Problem,
        options: Options,
        budget: Budget,
    ) -> Outcome:
        def watch(outcome: Outcome) -> None:
            self._see(outcome, budget)
            options.watch(outcome)

        try:
            outcome = solve(problem, options._replace(watch=watch), budget)
            self._see(outcome, budget)
            return outcome
        except Escape as escape:
            failure: Exception = escape.args[0]
        raise failure

    def _see(self, outcome: Outcome, budget: Budget) -> None:
        problem = self._problem
        if (outcome.cost, outcome.bound) != self._latest and outcome.status is not Status.UNSOLVABLE:
            self._latest = outcome.cost, outcome.bound
            costs = (None if each is None else problem.decode_cost(each) for each in self._latest)
            self.history.append(Moment(round(budget.elapsed, 3), *costs))
        if self._on_improve and outcome.answers and self._is_better(outcome):
            facts = replace(outcome, count=None, is_exhaustive=False, stop=None, reason=None, trace=None)
            self._best = replace(
                facts, solver=outcome.solver or self._solver.name, answers=outcome.answers[:1]
            )
            self._move = outcome.appraisal.line[:1] if outcome.appraisal else []
            result = replayed(problem, self._best, Question.ONE, budget)
            try:
                self._on_improve(result)
            except Exception as error:
                raise Escape(error) from None

    def _is_better(self, outcome: Outcome) -> bool:
        if self._best and outcome.appraisal:  # a game's answer is its first move, and in the end its value
            return (self._best.cost, self._move) != (outcome.cost, outcome.appraisal.line[:1])
        if self._best is None or outcome.cost is None:
            return self._best is None
        return self._best.cost is None or beats(outcome.cost, self._best.cost, self._problem.sign)
