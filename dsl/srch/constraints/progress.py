"""What a constraint solver shows while it works."""

from srch.budget import Budget
from srch.problem.outcome import Options, Outcome
from srch.problem.problem import ConstraintProblem, Problem


def report(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    amounts = {"best": outcome.cost, "bound": outcome.bound}
    counts = {"solutions": outcome.count, **outcome.stats}
    budget.report(
        **{name: problem.amount(units) for name, units in amounts.items() if units is not None},
        **{name: count for name, count in counts.items() if count},
    )


def trace_solutions(problem: ConstraintProblem, solver: str, options: Options, outcome: Outcome) -> None:
    """If a trace is wanted, begin one for a solver that shows only its solutions."""
    if options.trace:
        from srch.problem.trace import solutions_only

        outcome.trace = solutions_only(problem, solver)


def note_solutions(outcome: Outcome) -> None:
    """Add to such a trace the solutions that the outcome has gained."""
    if outcome.trace:
        from srch.problem.trace import add_new_solutions

        add_new_solutions(outcome)
