"""Solve one problem with a cluster's help, and say how much of it the cluster did."""

from collections.abc import Callable
from dataclasses import replace

from srch.cluster import Address, joined
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Problem
from srch.solvers import SOLVERS
from srch.solving.run import Solve
from srch.system.budget import Budget

_SPLITTING = [name for name, solver in SOLVERS.items() if solver.splits]


def on_one_machine(why: str) -> str:
    return f"It ran on one machine: {why}."


def solve_spread(
    address: Address,
    recipe: Callable[[Budget], Problem] | None,
    solve: Solve,
    problem: Problem,
    options: Options,
    budget: Budget,
) -> Outcome:
    """Workers make the problem by the `recipe`. There is none for a problem with a given start."""
    with joined(address, budget) as cluster:
        from srch.cluster.connection import Spread

        if recipe is None:
            note = on_one_machine("workers know only the model's own starts and rules")
            return replace(solve(problem, options, budget), note=note)
        spread = Spread(cluster, problem, recipe, budget)
        outcome = solve(problem, options._replace(remote=spread), budget)
    if spread.was_asked:
        outcome.stats |= {"subproblems": spread.subproblems, "workers": len(spread.workers)}
    else:
        outcome.note = outcome.note or on_one_machine(_why_unshared(problem, outcome))
    return outcome


def _why_unshared(problem: Problem, outcome: Outcome) -> str:
    if problem.has_total or len(problem.ranks) > 1:
        return "ranked objectives and those of plans are not shared out"
    if outcome.solver not in _SPLITTING:
        names = ", ".join(f"`{name}`" for name in _SPLITTING)
        return f"`{outcome.solver}` does not split a problem, as {names} do"
    ended = "stopped" if outcome.status is Status.UNKNOWN else "ended"
    return f"the search {ended} before it had a part worth sharing"
