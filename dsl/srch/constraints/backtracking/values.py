"""The order in which a variable's values are tried."""

from collections.abc import Sequence
from typing import cast

from srch.constraints.backtracking.choices import ChoiceStack
from srch.constraints.backtracking.cost import CostBounds
from srch.constraints.backtracking.network import ConstraintNetwork
from srch.constraints.backtracking.ordering import VALUES, VALUES_END, Branches
from srch.constraints.backtracking.store import DomainStore
from srch.constraints.backtracking.warnsdorff import Warnsdorff
from srch.native import inline
from srch.problem.domain import INT_MAX


class Lookahead:
    """Orders a variable's values by probing: each is assigned, propagated, scored and undone.

    The search's own loop makes those assignments, so that it can pause among them. A value scores the number
    of others that it prunes (least-constraining value) or, given `cost`, the least cost that it allows.
    """

    def __init__(self, stack: ChoiceStack, cost: CostBounds | None) -> None:
        self.store = stack.store
        self.stack = stack
        self.cost = cost
        self.is_probing = 0
        self.pruned_before = 0

    @inline
    def begin(self) -> None:
        self.is_probing = self.stack.has_several_values()
        self.pruned_before = self.store.pruned

    @inline
    def score_value(self) -> None:
        """Rank the value that was just probed. After the last, they are all tried again in earnest."""
        store = self.store
        score = self.cost.least() if self.cost else store.pruned - self.pruned_before
        self.stack.rank_current_value(INT_MAX if store.failed else score)
        store.pruned = self.pruned_before  # a probe does not show in the statistics
        if not self.stack.has_untried_value():
            self.stack.rewind()
            self.is_probing = 0


class Hints:
    """The values to try first. Each branch has a row like its own: whether it has one, and the value."""

    def __init__(self, network: ConstraintNetwork, branches: Branches, hint: Sequence[int | None]) -> None:
        rows = [0] * (branches.stop - branches.first)
        for code, output in zip(hint, network.model.outputs, strict=True):
            for variable, weight in network.terms(output) if code is not None else ():
                value, rest = divmod(cast(int, code) - output.offset, weight)
                if not rest and value in network.domains[variable]:
                    at = branches.of[variable] - branches.first
                    rows[at : at + 2] = 1, value
        self.distance = network.write(rows) - branches.first

    @inline
    def value(self, store: DomainStore, branch: int) -> int:
        return store.code[branch + self.distance + 1]

    @inline
    def is_possible(self, store: DomainStore, branch: int) -> int:
        return store.code[branch + self.distance] and store.contains(branch, self.value(store, branch))


class ValueOrdering:
    """The declared order, unless a hint, a tour's guide or a lookahead improves on it."""

    def __init__(
        self, stack: ChoiceStack, guide: Warnsdorff | None, lookahead: Lookahead | None, hints: Hints | None
    ) -> None:
        self.hints = hints
        self.store = stack.store
        self.stack = stack
        self.guide = guide
        self.lookahead = lookahead

    @inline
    def order_domain_values(self, branch: int) -> None:
        """Put what is left of the variable's domain on the stack: each value, or else its two halves."""
        store = self.store
        first = store.code[branch + VALUES]
        stop = store.code[branch + VALUES_END]
        if stop:
            store.work += stop - first
            for at in range(first, stop):
                value = store.code[at]
                if store.contains(branch, value):
                    self.stack.add_value(value, value)
                    if self.guide and self.guide.is_leading:
                        self.stack.rank_added_value(self.guide.score(store, value))
        else:
            lo = store.lo(branch)
            hi = store.hi(branch)
            middle = (lo + hi) >> 1
            self.stack.add_value(lo, middle)
            self.stack.add_value(middle + 1, hi)
        if self.hints and self.hints.is_possible(store, branch):
            self.stack.put_first(self.hints.value(store, branch))
        elif self.lookahead and not (self.guide and self.guide.is_leading):
            self.lookahead.begin()
