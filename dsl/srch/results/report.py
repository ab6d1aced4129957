"""What `Model.check` finds, in the model's own terms."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from srch.diagnosis.checking.findings import IdleOperator, Overestimate, Soundness
from srch.diagnosis.checking.size import Size
from srch.diagnosis.kinds import check
from srch.errors import ModelError
from srch.problem.problem import Kind, Problem
from srch.results.answers import Amount, Plan, State, walked
from srch.results.plain_data import for_json, place_of, without_none
from srch.results.result import usage
from srch.system.budget import Budget

_LONGEST_NUMBER = 10**1000  # readers of JSON refuse much longer integers


class Counterexample(NamedTuple):
    """A reachable state in which a heuristic overestimates."""

    path: Plan  # from an initial state to it
    estimate: Amount
    remaining: Amount
    exact: bool  # if not, the true remaining cost may be lower still

    @property
    def state(self) -> State:
        return self.path.final


class HeuristicReport(NamedTuple):
    name: str
    verdict: Soundness
    counterexample: Counterexample | None


class FaultReport(NamedTuple):
    error: ModelError
    path: Plan | None  # to the state in which it is met; None if that is a candidate for the initial state


@dataclass(frozen=True)
class Report:
    """A constraint model's report has only a size."""

    kind: Kind
    has_states: bool
    size: Size
    size_by_invariants: Size | None  # a smaller bound on the reachable states
    visited: int | None  # the reachable states that were listed
    complete: bool  # whether those are all
    heuristics: list[HeuristicReport]
    guides: list[str]
    never_apply: list[IdleOperator]
    faults: list[FaultReport]
    warnings: list[FaultReport]  # in a game: where you lose for want of a step, and chance on a cycle
    unsolvable: str | None  # the reason, if it is proved that there is no plan
    reason: str | None  # the limit that ended the check
    stats: dict[str, float]

    @property
    def status(self) -> str:
        """Either "failed", "unknown" if a limit ended the check before anything failed, or "ok"."""
        if self.faults or any(each.counterexample for each in self.heuristics):
            return "failed"
        return "unknown" if self.reason else "ok"

    def as_dict(self, exact: bool = False) -> dict[str, Any]:
        """Plain data: the object that `srch check --json` prints."""
        found = {"size": _size(self.size), **(_state_fields(self) if self.has_states else {})}
        document = without_none(
            status=self.status, kind=self.kind.value, **found, reason=self.reason, stats=self.stats
        )
        return for_json(document, exact)


def _state_fields(report: Report) -> dict[str, Any]:
    return without_none(
        size_by_invariants=report.size_by_invariants and _size(report.size_by_invariants),
        states=report.visited if report.complete else None,
        visited=report.visited,
        complete=report.complete,
        heuristics=list(map(_heuristic, report.heuristics)),
        guides=report.guides,
        never_apply=[{"name": name, **place_of(span)} for name, span in report.never_apply],
        faults=list(map(_fault, report.faults)),
        warnings=list(map(_fault, report.warnings)) or None,
        unsolvable=report.unsolvable,
    )


def _fault(fault: FaultReport) -> dict[str, Any]:
    return {"message": fault.error.message, **place_of(fault.error.span), **_way(fault.path)}


def approximately(number: int) -> str:
    """A number of any size, to three figures: `2.09e13`."""
    dropped = max(0, number.bit_length() * 3 // 10 - 20)
    mantissa, exponent = f"{Decimal(number // 10**dropped):.2e}".split("e")
    return f"{mantissa}e{int(exponent) + dropped}"


def _size(size: Size) -> dict[str, Any]:
    def figure(value: int) -> dict[str, Any]:
        return {"value": value} if value < _LONGEST_NUMBER else {"about": approximately(value)}

    factors = [
        {"variables": variables.replace("`", ""), "formula": formula, **figure(value)}
        for variables, formula, value in size.factors
    ]
    return {**figure(size.value), "factors": factors}


def _heuristic(heuristic: HeuristicReport) -> dict[str, Any]:
    name, verdict, found = heuristic
    figures = found and {"estimate": found.estimate, "remaining": found.remaining, "exact": found.exact}
    return without_none(
        name=name, verdict=verdict, counterexample=found and figures and figures | _way(found.path)
    )


def _way(path: Plan | None) -> dict[str, Any]:
    if path is None:
        return {}
    initial = path.initial.as_json() if path.chosen else None
    return without_none(state=path.final.as_json(), initial=initial, path=path.labels)


def report_on(problem: Problem, budget: Budget) -> Report:
    found = check(problem, budget)

    def decoded(seen: Overestimate | None) -> Counterexample | None:
        amount = problem.amount
        return seen and Counterexample(
            walked(problem, seen.path), amount(seen.estimate), amount(seen.remaining), seen.is_exact
        )

    return Report(
        kind=problem.kind,
        has_states=problem.has_states,
        size=found.size,
        size_by_invariants=found.tighter,
        visited=found.visited,
        complete=found.complete,
        heuristics=[
            HeuristicReport(name, verdict, decoded(found.overestimates.get(name)))
            for name, verdict in found.heuristics.items()
        ],
        guides=found.guides,
        never_apply=found.idle,
        faults=[FaultReport(error, path and walked(problem, path)) for error, path in found.faults],
        warnings=[FaultReport(error, path and walked(problem, path)) for error, path in found.warnings],
        unsolvable=found.unsolvable,
        reason=found.reason,
        stats=usage(budget),
    )
