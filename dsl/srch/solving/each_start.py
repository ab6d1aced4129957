"""Solve from every initial state, and name the worst."""

from dataclasses import replace
from itertools import islice

from srch.diagnosis.starts import Planner
from srch.errors import InternalError, LimitReached
from srch.problem.evaluator import Evaluator
from srch.problem.initial import initial_states, starting_at
from srch.problem.outcome import Outcome, Plan, Question, Status
from srch.results.answers import State
from srch.results.explanation import explained
from srch.results.replay import replayed
from srch.results.result import Result, Start, cut_short, usage

_BATCH = 100_000  # starts that share one search


def solve_each(planner: Planner, explain: bool) -> Result:
    problem, budget = planner.problem, planner.budget
    survey = _Survey(planner)
    try:
        survey.run()
    except LimitReached as limit:
        survey.stopped = limit
    worst, outcome = survey.worst or (None, Outcome(planner.solver.name, is_exhaustive=True))
    is_refuted = worst is not None and worst.status is Status.UNSOLVABLE
    if survey.stopped and not is_refuted:
        result = cut_short(planner.solver.name, survey.stopped, budget)
        return replace(result, starts=survey.starts, all_starts=False)
    result = replayed(problem, outcome, Question.ONE, budget)
    result = replace(
        result, starts=survey.starts, worst=worst, all_starts=not survey.stopped, stats=usage(budget)
    )
    if survey.stopped:
        result = replace(result, stopped=survey.stopped.stop, reason=survey.stopped.message)
    if not explain:
        return result
    return explained(result, starting_at(problem, tuple(worst.initial.codes)) if worst else problem, budget)


class _Survey:
    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.evaluator = Evaluator(planner.problem)
        self.starts: list[Start] = []
        self.worst: tuple[Start, Outcome] | None = None
        self.stopped: LimitReached | None = None

    def run(self) -> None:
        planner = self.planner
        problem, budget = planner.problem, planner.budget
        pending = initial_states(problem, budget.check)
        while batch := list(islice(pending, _BATCH)):
            planner.share(batch)
            for codes in batch:
                budget.check()
                budget.report(starts=len(self.starts))
                outcome = planner.solve(codes, with_plan=False)
                if outcome.status is Status.UNKNOWN:
                    budget.check()  # a limit ends the survey; a solver that cannot tell does not
                self._judge(codes, outcome)
                cost = None if outcome.cost is None else problem.amount(outcome.cost)
                start = Start(State(problem, codes), outcome.status, cost)
                self.starts.append(start)
                if self.worst is None or _badness(outcome) > _badness(self.worst[1]):
                    self.worst = start, outcome
            if self.worst and self.worst[1].cost is not None and not self.worst[1].answers:
                # The next batch replaces the shared search that knows this plan.
                self.worst = self.worst[0], planner.solve(tuple(self.worst[0].initial.codes))

    def _judge(self, start: tuple[int, ...], outcome: Outcome) -> None:
        for plan in outcome.answers:
            assert isinstance(plan, Plan)
            if plan.initial != start or self.evaluator.replay(plan)[1] != outcome.cost:
                raise InternalError("The solver's plan does not have the start and cost that it says.")


def _badness(outcome: Outcome) -> tuple[bool, bool, int]:
    return outcome.status is Status.UNSOLVABLE, outcome.status is Status.UNKNOWN, outcome.cost or 0
