"""Solve one problem with a cluster's help, and say how much of it the cluster did."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from srch.api.loading import load
from srch.cluster import Address, joined
from srch.data.arguments import Parameters
from srch.frontends.sources import Sources
from srch.problem.outcome import Options, Outcome, Status
from srch.problem.problem import Problem
from srch.solvers import SOLVERS
from srch.system.budget import Budget

_SPLITTING = [name for name, solver in SOLVERS.items() if solver.splits]


class Origin(NamedTuple):
    """All that a worker needs to ground a model."""

    sources: Sources
    params: Parameters


def on_one_machine(why: str) -> str:
    return f"It ran on one machine: {why}."


def solve_spread(
    address: Address,
    origin: Origin | None,
    problem: Problem,
    solve: Callable[[Options], Outcome],
    budget: Budget,
    options: Options,
) -> Outcome:
    """`origin` is None if workers could not ground this problem from its text, as with a given start."""
    with joined(address, budget) as cluster:
        from srch.cluster.connection import Spread

        if origin is None:
            return replace(solve(options), note=on_one_machine("workers know only the model's own starts"))
        spread = Spread(cluster, problem, partial(_ground, origin), budget)
        outcome = solve(options._replace(remote=spread))
    if spread.was_asked:
        outcome.stats |= {"subproblems": spread.subproblems, "workers": len(spread.workers)}
    elif outcome.solver not in _SPLITTING:
        names = ", ".join(f"`{name}`" for name in _SPLITTING)
        outcome.note = on_one_machine(f"`{outcome.solver}` does not split a problem, as {names} do")
    else:
        ended = "stopped" if outcome.status is Status.UNKNOWN else "ended"
        outcome.note = on_one_machine(f"the search {ended} before it had a part worth sharing")
    return outcome


def _ground(origin: Origin, budget: Budget) -> Problem:

    return load(origin.sources, origin.params, budget=budget).problem
