"""Solve from every initial state, and name the worst."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from srch.errors import InternalError, LimitReached
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states, starting_at
from srch.problem.outcome import Options, Outcome, Question, Status
from srch.problem.problem import PlanningProblem, RawPlan, RawState
from srch.results.answers import State
from srch.results.replay import replayed
from srch.results.result import Result, Start
from srch.solvers import AUTO, Solver
from srch.solvers.guarantees import guarantee
from srch.solving.backward import MOST_STATES, BackwardSearch
from srch.solving.run import explained
from srch.system.budget import Budget
from srch.system.paths import threshold

_BATCH = 100_000  # starts that share one backward search
_STATES_FOR_A_START = 1 << 16  # a backward search is given up once it outgrows a search from each start


def solve_each(
    problem: PlanningProblem, solver: Solver, options: Options, budget: Budget, explain: bool
) -> Result:
    """The result of the worst start, with the work counts of them all."""
    survey, stopped = _Survey(problem, solver, options, budget), None
    try:
        survey.run()
    except LimitReached as limit:
        stopped = limit
    worst, outcome = survey.worst or (None, Outcome(solver.name, is_exhaustive=True))
    if stopped and not (worst and worst.status is Status.UNSOLVABLE):
        worst, outcome = None, Outcome(survey.latest.solver or solver.name, bound=survey.bound)
    outcome = replace(outcome, stats=dict(survey.stats))
    result = replace(
        replayed(problem, outcome.stopped_by(stopped) if stopped else outcome, Question.ONE, budget),
        guarantee=guarantee(solver, problem, options, survey.latest),
        starts=survey.starts,
        all_starts=not stopped,
        worst=worst,
    )
    if not explain or result.status is not Status.UNSOLVABLE:
        return result
    return explained(result, starting_at(problem, tuple(worst.initial.codes)) if worst else problem, budget)


class _Survey:
    """The starts that have been solved so far, and the worst of them."""

    def __init__(self, problem: PlanningProblem, solver: Solver, options: Options, budget: Budget) -> None:
        self.problem = problem
        self.solver = solver
        self.options = options._replace(memo={})
        self.budget = budget
        self.evaluator = Evaluator(problem)
        self.backward = BackwardSearch(problem)
        self.starts: list[Start] = []
        self.worst: tuple[Start, Outcome] | None = None
        self.latest = Outcome()
        self.stats: Counter[str] = Counter()
        self.bound: int | None = None  # some start has no cheaper plan

    def run(self) -> None:
        pending = initial_states(self.problem, self.budget.check)
        while batch := list(islice(pending, threshold(_BATCH, forgetful=3))):
            self._share(batch)
            for codes in batch:
                self._solve(codes)
            if self.worst and not self.worst[1].answers:
                # Only the worst start needs its plan, and the next batch replaces the search that knows it.
                start, outcome = self.worst
                self.worst = start, self.backward.outcome(tuple(start.initial.codes)) or outcome

    def _share(self, batch: Sequence[RawState]) -> None:
        """A solver or a heuristic that was asked for by name is run from each start."""
        if self.solver is AUTO and self.options.heuristic is None and not self.problem.objective:
            most = min(MOST_STATES, _STATES_FOR_A_START << (len(batch) - 1).bit_length())
            try:
                self.backward.cover(batch, self.budget, most)
            finally:
                self.stats.update(self.backward.stats)

    def _solve(self, codes: RawState) -> None:
        problem, budget = self.problem, self.budget
        budget.check()
        budget.report(starts=len(self.starts))
        outcome = self.backward.outcome(codes, with_plan=False)
        outcome = outcome or self.solver.solve(starting_at(problem, codes), self.options, budget)
        self._add_work(outcome)
        if outcome.status is Status.UNKNOWN:
            budget.check()  # a limit ends the survey; a solver that cannot tell does not
        for plan in outcome.answers:
            assert isinstance(plan, RawPlan)
            if plan.initial != codes or self.evaluator.cost(*self.evaluator.replay(plan)) != outcome.cost:
                raise InternalError("The solver's plan does not have the start and cost that it says.")
        cost = None if outcome.cost is None else problem.decode_cost(outcome.cost)
        self.starts.append(Start(State(problem, codes), outcome.status, cost))
        if self.worst is None or self._badness(outcome) > self._badness(self.worst[1]):
            self.worst = self.starts[-1], outcome

    def _add_work(self, outcome: Outcome) -> None:
        self.latest = outcome
        for name, count in outcome.stats.items():
            is_peak = name == "horizon"
            self.stats[name] = max(self.stats[name], count) if is_peak else self.stats[name] + count
        if outcome.bound is not None and not self.problem.objective:
            self.bound = max(self.bound or 0, outcome.bound)

    def _badness(self, outcome: Outcome) -> tuple[bool, bool, int]:
        status, cost = outcome.status, outcome.cost or 0
        return status is Status.UNSOLVABLE, status is Status.UNKNOWN, self.problem.sign * cost
