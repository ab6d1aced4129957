"""The child process's side of the python-constraint adapter: it poses a request to the library."""

import time
from collections.abc import Iterator
from typing import Any

import constraint as library

from srch.constraints.python_constraint.constraints import (
    Assignments,
    Domains,
    ForwardChecked,
    PrunableDomain,
    Within,
    constraint_for,
)
from srch.constraints.python_constraint.request import Request
from srch.constraints.updates import UPDATE_SECONDS, SearchMode, Update
from srch.problem.expr import Expr, Global, Sum, Var
from srch.problem.rewrite import results_by_value
from srch.system.channel import Channel


def serve(channel: Channel) -> None:
    while True:
        _solve(channel.receive(), channel)


def _solve(request: Request, channel: Channel) -> None:
    watch = _Watch(channel)
    objective = Within(request.objective, request.objective.lo, request.most)
    for solution in _solutions(request, watch, objective):
        watch.found += 1
        if request.mode is not SearchMode.COUNT or watch.found == 1:
            watch.solutions.append(tuple(solution[var.index] for var in request.variables))
        if request.mode is SearchMode.BEST:
            watch.send()
            objective.most = objective.value(*(solution[index] for index in objective.scope)) - 1
            if objective.most < objective.least:
                break
    watch.send(finished=True)


def _solutions(request: Request, watch: "_Watch", objective: Within) -> Iterator[Assignments]:
    """The library would refuse an empty domain, and find no solution to a problem with no variables."""
    domains = {var.index: list(var.domain) for var in request.variables}
    for condition in request.conditions:
        if var := condition.sole:
            held = results_by_value(condition, domains[var.index])
            domains[var.index] = [value for value, holds in held.items() if holds]
    if not all(domains.values()):
        return
    if not domains:
        yield {}
        return
    problem = library.Problem(_Solver(request, watch))
    for index, values in domains.items():
        problem.addVariable(index, PrunableDomain(values))
    problem.addConstraint(watch)
    for condition in request.conditions:
        if not condition.sole:
            problem.addConstraint(*constraint_for(condition))
    if objective.scope:
        problem.addConstraint(objective)  # on every variable, since its limit falls as the search goes on
    yield from problem.getSolutionIter()


class _Watch(ForwardChecked):
    """A constraint that always holds: the library's only way to let anyone see the search as it goes."""

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.assignments: Assignments = {}
        self.solutions: list[tuple[int, ...]] = []
        self.found = self.tried = 0
        self.due = time.monotonic() + UPDATE_SECONDS

    def __call__(self, _: object, domains: Domains, assignments: Assignments, forwardcheck: object) -> bool:
        self.assignments = assignments
        self.tried += 1
        if time.monotonic() >= self.due:
            self.send()
        return True

    def send(self, finished: bool = False) -> None:
        self.channel.send(Update(self.solutions, self.found, {"assignments": self.tried}, finished))
        self.solutions = []
        self.due = time.monotonic() + UPDATE_SECONDS


class _Solver(library.OptimizedBacktrackingSolver):  # type: ignore[misc]
    """The library's backtracking, which does not recurse, with an order that follows the pruning."""

    def __init__(self, request: Request, watch: _Watch) -> None:
        super().__init__(forwardcheck=True)
        self.request = request
        self.watch = watch

    def getSortedVariables(self, domains: Domains, _: object) -> "_NextVariable":
        return _NextVariable(self.request, self.watch, domains)


class _NextVariable:
    """The library reads this afresh for each choice, and takes the first variable that is not assigned.

    That is the one with the fewest values left. Without global constraints, which prune far and wide, one
    that is neither forced nor pruned waits its turn as declared, so that a chain is followed from its start.
    """

    def __init__(self, request: Request, watch: _Watch, domains: Domains) -> None:
        self.watch = watch
        self.domains = domains
        self.costs = _costs(request.objective)
        has_globals = any(isinstance(condition, Global) for condition in request.conditions)
        self.waits_at = {
            x: 0 if has_globals or len(values) == 1 else len(values) for x, values in domains.items()
        }

    def __iter__(self) -> Iterator[int]:
        assigned, waits_at = self.watch.assignments, self.waits_at
        chosen, fewest = None, 0
        for index, values in self.domains.items():
            if index not in assigned:
                size = len(values) if len(values) != waits_at[index] else 1 << 62
                if chosen is None or size < fewest:
                    chosen, fewest = index, size
                    if size == 1:
                        break
        if chosen is None:
            return iter(())
        if fewest > 1:
            self.domains[chosen].sort(key=self.costs.get(chosen), reverse=True)  # the last is tried first
        return iter((chosen,))


def _costs(objective: Expr) -> dict[int, Any]:
    """For each variable with terms of its own in the objective, what they come to for each value."""
    terms = (
        zip(objective.weights, objective.args, strict=True)
        if isinstance(objective, Sum)
        else [(1, objective)]
    )
    costs: dict[Var, dict[int, int]] = {}
    for weight, term in terms:
        if term.sole:
            own = costs.setdefault(term.sole, dict.fromkeys(term.sole.domain, 0))
            for value, result in results_by_value(term, own).items():
                own[value] += weight * result
    return {var.index: own.get for var, own in costs.items()}
