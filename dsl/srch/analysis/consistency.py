"""Proves a heuristic consistent: it is 0 at goals, and no step lowers it by more than the step costs.

Such a heuristic never overestimates. The proof covers every state that meets the invariants and the
constraints, reachable or not, so it can fail for a heuristic that is in fact sound.
"""

from functools import cached_property

from srch.analysis.cases import Case
from srch.analysis.effort import NODE, Effort, GaveUp
from srch.analysis.finite_domain import FiniteDomainTask
from srch.analysis.invariants import Invariants
from srch.analysis.regions.prover import LISTED, at_most_zero
from srch.analysis.regions.region import FEW, Region, replaced
from srch.problem import build
from srch.problem.expr import Expr, If, Max, Min, Var, postorder, variables_of
from srch.problem.families import grouped
from srch.problem.problem import Estimate, any_fault
from srch.problem.rewrite import tabulate, terms_of

EFFORT = 2_000_000


def is_consistent(invariants: Invariants, estimate: Estimate, effort: int = EFFORT) -> bool:
    """True only if the estimate is consistent, and meets no fault, in every reachable state."""
    try:
        return _Proof(invariants, Effort(effort, invariants.budget.check)).covers(estimate)
    except GaveUp:
        return False


class _Proof:
    def __init__(self, invariants: Invariants, effort: Effort) -> None:
        self.invariants = invariants
        self.problem = invariants.problem
        self.effort = effort
        self.everywhere = Region(effort)

    def covers(self, estimate: Estimate) -> bool:
        sizes = (node.sole.domain.size if node.sole else FEW + 1 for node in postorder([estimate.expr]))
        self.effort.spend(sum(size if size <= FEW else NODE for size in sizes))
        (h,) = replaced(tabulate([estimate.expr], FEW), {}, self.effort)
        return (
            self._never_positive(self.everywhere, any_fault(estimate.faults))
            and self._never_positive(self.everywhere.where([self.problem.goal.holds]), h)
            and self._falls_slowly(h)
        )

    def _never_positive(self, region: Region | None, excess: Expr, step: Case | None = None) -> bool:
        """Most proofs need no invariant but the pointers, so the others are only found on demand."""
        if region is None or excess.hi <= 0:
            return True
        if (step or region.size(variables_of([excess])) <= LISTED) and at_most_zero(region, excess):
            return True
        allowed = step.next([self.problem.constraints.holds]) if step else []
        return at_most_zero(self.invariants.narrow(region, allowed), excess)

    def _falls_slowly(self, h: Expr, depth: int = 0) -> bool:
        """Whether no step lowers `h` by more than its cost."""
        if h.lo == h.hi:
            return True
        parts = _alternatives(h) if depth < 3 else []
        if parts and all(self._falls_slowly(part, depth + 1) for part in parts):
            return True
        is_small = self.everywhere.size(variables_of([h])) <= LISTED
        if is_small and self._holds_in(self._whole_cases, h):
            return True
        if self.invariants.cases is None:
            return not is_small and self._holds_in(self._whole_cases, h)
        return self._holds_in(self._split_cases, h)

    def _holds_in(self, cases: list[Case], h: Expr) -> bool:
        """Only the terms that read a written variable can change."""
        terms = [(weight, term) for term, weight in terms_of(h).items()]
        readers: dict[Var, list[int]] = {}
        for at, (_, term) in enumerate(terms):
            for var in variables_of([term]):
                readers.setdefault(var, []).append(at)
        for case in cases:
            touched = sorted({at for var in case.after for at in readers.get(var, ())})
            self.effort.spend(5 + len(case.after) + NODE * len(touched))
            if touched:
                changing = build.linear(terms[at] for at in touched)
                (before,), (after,) = case.region.simplify([changing]), case.next([changing])
                excess = build.linear(((1, before), (-1, after), (-1, case.cost)))
                if not self._never_positive(case.region, excess, case):
                    return False
        return True

    @cached_property
    def _split_cases(self) -> list[Case]:
        """Where effects are conditional, a permutation's moves may tell which of them take place."""
        cases = self.invariants.cases_using(self.effort)
        if any(isinstance(value, If) for case in cases for value in case.after.values()):
            for group in self.invariants.permutations[:1]:
                return [move.using(self.effort) for move in group.moves]
        return cases

    @cached_property
    def _whole_cases(self) -> list[Case]:
        groups = list(grouped(self.problem.operators))
        self.effort.spend(10 * NODE * len(groups))
        task = FiniteDomainTask(self.problem, self.effort, FEW)
        return [case for at, group in groups if (case := task.whole(at, group))]


def _alternatives(h: Expr) -> list[Expr]:
    """Expressions of which `h` is always the greatest, or always the least; none if it has no such form.

    If no step lowers any of them by more than its cost, the same is true of `h`.
    """
    terms = terms_of(h)
    choices = [term for term in terms if isinstance(term, Max | Min) and not term.sole]
    if len(choices) != 1:
        return []
    weight = terms.pop(choices[0])
    rest = [(each, term) for term, each in terms.items()]
    return [build.linear([*rest, (weight, arg)]) for arg in choices[0].args]
