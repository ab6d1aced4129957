"""Branch and bound for a plan's objective, as beam searches of growing width.

Each pass goes depth by depth, and expands the most promising nodes of each. It skips a node whose ceiling
cannot beat the incumbent, or that an expanded node dominates. Narrow passes find good plans early, and a pass
that leaves out no node that could beat the incumbent proves it best.
"""

from collections.abc import Mapping, Sequence

from srch.analysis.rewards.dominance import Way
from srch.native import I64, U8, Array, inline
from srch.native.pace import EXHAUSTED, PAUSED
from srch.problem.domain import INT_MAX, INT_MIN
from srch.problem.expr import Var
from srch.problem.outcome import Options
from srch.search.compiled.problem import CompiledProblem, StateFunction
from srch.search.heuristics.heuristic import Heuristic
from srch.search.records.heap import Heap
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.reached import CheapestPaths
from srch.search.records.rivals import Rivals
from srch.search.records.space import Child, SearchSpace
from srch.search.searchers.searcher import GraphSearcher


class Rank:
    """One rank of the objective as a merit to raise, and the incumbent's."""

    def __init__(
        self, merit: StateFunction, ceiling: StateFunction, least: int, later: "Rank | None"
    ) -> None:
        self.merit, self.ceiling, self.later = merit, ceiling, later
        self.best = least  # with no incumbent, any goal is as good as this

    def set_best(self, merits: Sequence[int]) -> None:
        self.best = merits[0]
        if self.later:
            self.later.set_best(merits[1:])

    # The rest may be compiled. `is_cheaper` decides where all ranks tie.

    @inline
    def may_improve(self, ceiling: int, states: Array, at: int, is_cheaper: int) -> int:
        if ceiling != self.best:
            return ceiling > self.best
        if self.later:
            return self.later.may_improve(self.later.ceiling(states, at), states, at, is_cheaper)
        return is_cheaper

    def improves(self, states: Array, at: int, is_cheaper: int) -> int:
        merit = self.merit(states, at)
        if merit != self.best:
            return merit > self.best
        if self.later:
            return self.later.improves(states, at, is_cheaper)
        return is_cheaper

    def take(self, states: Array, at: int) -> None:
        self.best = self.merit(states, at)
        if self.later:
            self.later.take(states, at)


class BranchAndBound(GraphSearcher):
    """Its `goal` is the best that this pass has found, if that beats the incumbent that it started with."""

    reached: CheapestPaths

    def __init__(
        self, problem: CompiledProblem, guide: Heuristic, ranks: Rank, ways: Mapping[Var, Way]
    ) -> None:
        self.ranks, self.ways = ranks, ways
        self.has_plan, self.total = 0, 0  # of the incumbent
        self.width = self.allowance = 0  # the most expansions at one depth, and in the rest of the pass
        self.trusts_ceiling = 0
        self.depth = self.taken = 0  # of the nodes being expanded, and how many of them have been
        self.has_cut, self.highest_cut = 0, INT_MIN  # whether a node was left out, and its ceiling
        super().__init__(problem, guide, Options())

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.reached = CheapestPaths(self.nodes, None)
        self.space = SearchSpace(self.nodes, self.problem.expand, None)
        self.waiting = Heap(self.problem.budget)  # by depth, and then by promise
        self.is_waiting = self.nodes.column(U8)
        self.ceiling = self.nodes.column(I64)  # of the first rank
        has_order = any(way is not Way.EQUAL for way in self.ways.values())
        self.rivals = Rivals(self.nodes, self.reached.g, self.ways) if has_order else None

    def prepare_pass(self, width: int, allowance: int, trusts_ceiling: bool) -> None:
        """Forget all nodes, so as to `begin` again."""
        self.nodes.clear()
        self.grow()
        if self.rivals:
            self.rivals.clear()
        self.width, self.allowance, self.goal = width, allowance, NONE
        self.trusts_ceiling = int(trusts_ceiling)
        self.depth, self.has_cut, self.highest_cut = -1, 0, INT_MIN

    def grow(self) -> None:
        capacity = self.nodes.capacity
        self.nodes.grow(self.problem.branching + 1)
        self.waiting.grow(self.problem.branching + 1)
        if self.rivals and self.nodes.capacity > capacity:
            self.rivals.clear()

    # The rest may be compiled, so it keeps to the subset of `srch.native`.

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if not self.waiting.size:
                return EXHAUSTED
            node = self.take()
            at = self.nodes.offset(node)
            ceiling = self.ceiling[node]
            if not self.ranks.may_improve(ceiling, self.nodes.states, at, self.is_cheaper(node)):
                continue
            if self.taken >= self.width or not self.allowance:
                self.has_cut = 1
                self.highest_cut = max(self.highest_cut, ceiling)
                continue
            if self.rivals:
                if self.rivals.dominate(node):
                    continue
                self.rivals.add(node)
            self.taken += 1
            self.allowance -= 1
            self.expand(node)
        return PAUSED

    @inline
    def take(self) -> int:
        if self.waiting.least_key() != self.depth:
            self.depth = self.waiting.least_key()
            self.taken = 0
        node = self.waiting.least_item()
        self.waiting.pop()
        self.is_waiting[node] = 0
        return node

    def open(self, child: Child) -> None:
        ranks = self.ranks
        node = child.node
        if self.space.is_goal(node) and ranks.improves(child.states, child.at, self.is_cheaper(node)):
            ranks.take(child.states, child.at)
            self.goal = node
            self.total = child.g
            self.has_plan = 1
        ceiling = self.ceiling[node] = ranks.ceiling(child.states, child.at)
        if not self.is_waiting[node] and ranks.may_improve(
            ceiling, child.states, child.at, self.is_cheaper(node)
        ):
            self.is_waiting[node] = 1
            self.waiting.push(self.depth + 1, self.order_of(child, ceiling), node)

    @inline
    def order_of(self, child: Child, ceiling: int) -> int:
        """The model's guide. Otherwise the ceiling or, if that is loose, the middle of it and the merit."""
        if self.is_informed:
            return self.estimate(child)
        merit = ceiling if self.trusts_ceiling else self.ranks.merit(child.states, child.at)
        return -_limited(ceiling) - _limited(merit)

    @inline
    def is_cheaper(self, node: int) -> int:
        return not self.has_plan or self.reached.g[node] < self.total

    @inline
    def has_room(self) -> int:
        return self.nodes.has_room(self.problem.branching) and self.waiting.has_room(self.problem.branching)


@inline
def _limited(value: int) -> int:
    """Held within half the range of 64 bits, so that two can be added."""
    return max(-(INT_MAX >> 1), min(value, INT_MAX >> 1))
