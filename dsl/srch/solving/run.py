"""One run of a solver, from its outcome to a result whose answers have been replayed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from srch.errors import LimitReached
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Kind, PlanningProblem, Problem
from srch.results.replay import replayed
from srch.results.result import Result, cut_short
from srch.solvers import Solver
from srch.solvers.guarantees import guarantee
from srch.system.budget import Budget

Solve = Callable[[Problem, Options, Budget], Outcome]


def result_of(
    problem: Problem,
    solver: Solver,
    options: Options,
    budget: Budget,
    *,
    solve: Solve | None = None,
    on_answer: Callable[[Any], object] | None = None,
    on_improve: Callable[[Result], object] | None = None,
    explain: bool = False,
) -> Result:
    """A limit gives a result, not an error. `solve` stands in for `solver.solve`, as on a cluster."""
    solve, outcome = solve or solver.solve, Outcome()
    # A memo serves other starts too, and a trace or a cluster speaks of the problem as it was given.
    is_as_given = options.memo is not None or options.trace or options.remote
    if not is_as_given and any(each.whole for each in problem.declarations):
        solve = partial(_with_steady_lengths, solve)
    improvements = None
    if on_improve or options.trace:
        from srch.solving.improving import Improvements

        improvements = Improvements(problem, solver, on_improve)
        solve = partial(improvements.solve, solve)
    try:
        if on_answer is None or problem.kind is Kind.GAME:  # whose moves are listed in the result
            outcome, question = solve(problem, options, budget), options.question
        else:
            from srch.solving.streams import streamed

            outcome, question = streamed(solve, problem, options, budget, on_answer)
        result = replayed(problem, outcome, question, budget)
    except LimitReached as limit:
        result = cut_short(solver.name, limit, budget)
    result = replace(result, guarantee=guarantee(solver, problem, options, outcome))
    if improvements and options.trace:
        result = replace(result, history=improvements.history)
    is_explained = result.game or getattr(problem, "replay_blind", None)  # by its line, or by its reason
    if explain and result.status is Status.UNSOLVABLE and not is_explained:
        options.watch(outcome)  # the verdict stands, even if the run is ended while it is being explained
        return explained(result, problem, budget)
    return result


def _with_steady_lengths(solve: Solve, problem: Problem, options: Options, budget: Budget) -> Outcome:
    if isinstance(problem, PlanningProblem):
        from srch.analysis.lengths import with_steady_lengths

        problem = with_steady_lengths(problem, budget.check)
    return solve(problem, options, budget)


def explained(result: Result, problem: Problem, budget: Budget) -> Result:
    """An `unsolvable` result with the reasons for it."""
    from srch.results.explanation import explanation_of

    explanation = explanation_of(problem, budget)
    return replace(result, explanation=explanation, stats={**result.stats, "peak_mb": budget.peak_mb})
