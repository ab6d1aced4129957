"""Whether the results of several solvers on one problem can all be true."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

from srch.problem.outcome import Status
from srch.problem.problem import Cost, beats
from srch.problem.values import written


class Standing(StrEnum):
    AGREES = "agrees"  # nothing contradicts it, and no answer is better
    DEARER = "dearer"  # a valid answer that promised no optimum, and is beaten
    OVERESTIMATES = "overestimates"  # it trusted a heuristic, and is beaten
    CONTRADICTS = "contradicts"  # it and another cannot both be right
    SKIPPED = "skipped"  # it cannot tell


class RunSummary(NamedTuple):
    """What one solver says. Any answer has been replayed, so a cost is a fact; the rest is its word."""

    name: str
    status: Status
    cost: Cost | None = None
    bound: Cost | None = None
    solutions: int | None = None
    optimal_if: str | None = None
    total: int | Decimal | None = None  # of a plan's steps, if its cost is an objective
    depth: int | None = None  # at which a game was cut short, so that the cost is another game's value

    @property
    def has_answer(self) -> bool:
        return self.status in (Status.OPTIMAL, Status.SOLVED) or self.cost is not None or bool(self.solutions)

    def is_cheaper_than(self, other: "RunSummary") -> bool:
        return self.total is not None and other.total is not None and self.total < other.total

    @property
    def counted_all(self) -> bool:
        final = self.status is Status.OPTIMAL or (self.status is Status.SOLVED and self.cost is None)
        return final and self.solutions is not None


class Discrepancy(NamedTuple):
    standing: Standing
    run: int
    rival: int  # the run that contradicts it, or has the best answer
    text: str


def judge(claims: Sequence[RunSummary], maximize: bool = False) -> tuple[list[Standing], list[Discrepancy]]:
    """The standing of each claim, and the reason for each that neither agrees nor is skipped."""
    sign = -1 if maximize else 1
    standings = [Standing.SKIPPED if each.status is Status.UNKNOWN else Standing.AGREES for each in claims]
    findings = []
    for (i, one), (j, other) in combinations(enumerate(claims), 2):
        if text := _refutation(one, other, sign) or _refutation(other, one, sign):
            standings[i] = standings[j] = Standing.CONTRADICTS
            findings.append(Discrepancy(Standing.CONTRADICTS, i, j, text))
    for finding in _beaten(claims, sign):
        if standings[finding.run] is Standing.AGREES:
            standings[finding.run] = finding.standing
            findings.append(finding)
    return standings, findings


def _refutation(proof: RunSummary, witness: RunSummary, sign: int) -> str | None:
    """How what `witness` found shows that what `proof` claims is false, if it does."""
    if proof.depth != witness.depth:
        return None
    if proof.depth is not None and proof.cost != witness.cost:
        values = f"{written(proof.cost)} and {written(witness.cost)}"
        return f"`{proof.name}` and `{witness.name}` look equally far ahead, but find {values}."
    if proof.status is Status.UNSOLVABLE and witness.has_answer:
        return f"`{proof.name}` says that there is no answer, but `{witness.name}` found one."
    if witness.cost is not None:
        found = f"`{witness.name}` found an answer of cost {written(witness.cost)}"
        if proof.status is Status.OPTIMAL and _beats(witness.cost, proof.cost, sign):
            return f"`{proof.name}` says that {written(proof.cost)} is optimal, but {found}."
        if proof.status is Status.OPTIMAL and witness.cost == proof.cost and witness.is_cheaper_than(proof):
            totals = f"{written(proof.total)}, but those of `{witness.name}` cost {written(witness.total)}"
            return f"`{proof.name}` says that the steps to {written(proof.cost)} cost at least {totals}."
        if _beats(witness.cost, proof.bound, sign):
            return f"`{proof.name}` says that nothing beats {written(proof.bound)}, but {found}."
    is_level = (witness.cost, witness.total) == (proof.cost, proof.total)
    if proof.counted_all and is_level and (witness.solutions or 0) > (proof.solutions or 0):
        more = f"{'' if witness.counted_all else 'at least '}{witness.solutions:,}"
        return f"`{proof.name}` counts {proof.solutions:,}, but `{witness.name}` counts {more}."
    return None


def _beats(cost: Cost, other: Cost | None, sign: int) -> bool:
    return other is not None and beats(cost, other, sign)


def _beaten(claims: Sequence[RunSummary], sign: int) -> Iterator[Discrepancy]:
    costs: dict[int, Any] = {
        at: claim.cost for at, claim in enumerate(claims) if claim.cost is not None and claim.depth is None
    }
    if not costs:
        return
    best = (min if sign > 0 else max)(costs, key=costs.__getitem__)
    for at, cost in costs.items():
        if cost == costs[best]:
            continue
        claim = claims[at]
        gap = f"`{claim.name}` found {written(cost)} where `{claims[best].name}` found {written(costs[best])}"
        if claim.optimal_if:
            promise = claim.optimal_if.rstrip(".")
            text = f"{gap}, so its heuristic overestimates: it was optimal only if {promise}."
            yield Discrepancy(Standing.OVERESTIMATES, at, best, text)
        else:
            yield Discrepancy(Standing.DEARER, at, best, f"{gap}; it is valid, and promised no optimum.")
