"""What holds for a run of any solver: it loses no answer that it was given, and may stop at a good one."""

from dataclasses import replace

from srch.errors import FirstAnswer, LimitReached, WithinGap
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Problem
from srch.problem.values import written
from srch.system.budget import Budget


class Follower:
    """Stands between a solver and whoever watches it."""

    def __init__(self, problem: Problem, options: Options, budget: Budget) -> None:
        self._problem, self._options, self._budget = problem, options, budget
        self._enough: LimitReached | None = None

    def watch(self, outcome: Outcome) -> None:
        outcome = self._with_incumbent(outcome)
        self._enough = self._enough or _why_enough(self._problem, self._options, outcome)
        self._budget.report(**_figures(self._problem, outcome))
        self._options.watch(outcome)

    def check(self) -> None:
        """A condition of the budget, so that a good answer ends the run wherever a limit would."""
        if self._enough:
            raise self._enough

    def concluded(self, outcome: Outcome) -> Outcome:
        outcome = self._with_incumbent(outcome)
        if self._enough and outcome.stop is self._enough.stop and outcome.status is Status.OPTIMAL:
            outcome.stop = outcome.reason = None
        return outcome

    def _with_incumbent(self, outcome: Outcome) -> Outcome:
        """The incumbent wins a tie, so that an answer changes only to improve."""
        if not self._options.incumbent or self._options.counting:
            return outcome
        (answer, cost), sign = self._options.incumbent, self._problem.sign
        if cost is not None and outcome.cost is not None and sign * outcome.cost < sign * cost:
            return outcome
        optimal_if = outcome.optimal_if if cost == outcome.cost else None
        return replace(outcome, answers=[answer], cost=cost, optimal_if=optimal_if)


def _why_enough(problem: Problem, options: Options, outcome: Outcome) -> LimitReached | None:
    """Why there is no need to look for a better answer, if that is so."""
    if options.first and outcome.cost is not None:
        return FirstAnswer("It stopped at the first answer, as asked.")
    if options.counting or outcome.cost is None or outcome.bound is None:
        return None
    if outcome.cost == outcome.bound:  # the solver is about to end, unless it does not know of the incumbent
        return WithinGap("The answer that it started from is a best one.") if options.incumbent else None
    pairs = list(zip(problem.unpacked(outcome.cost), problem.unpacked(outcome.bound), strict=True))
    judged = pairs[:-1] if problem.has_total else pairs
    if options.gap is None or any(abs(cost - bound) > options.gap * abs(cost) for cost, bound in judged):
        return None
    return WithinGap(f"It stopped within {written(100 * options.gap)}% of the bound, as asked.")


def _figures(problem: Problem, outcome: Outcome) -> dict[str, object]:
    """What a progress line shows of a run."""
    costs = {"best": outcome.cost, "bound": outcome.bound}
    counts = {"solutions": outcome.count, **outcome.stats}
    return {
        **{name: problem.decode_cost(cost) for name, cost in costs.items() if cost is not None},
        **{name: count for name, count in counts.items() if count},
    }
