"""What a constraint solver shows while it works."""

from srch.budget import Budget
from srch.problem.outcome import Outcome
from srch.problem.problem import Problem


def report(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    amounts = {"best": outcome.cost, "bound": outcome.bound}
    counts = {"solutions": outcome.count, **outcome.stats}
    budget.report(
        **{name: problem.amount(units) for name, units in amounts.items() if units is not None},
        **{name: count for name, count in counts.items() if count},
    )
