"""Tree search: every path is a node of its own, so cycles unroll until a depth limit cuts them off."""

from typing import Final

from srch.errors import HorizonReached, LimitReached
from srch.native import I32, Array, inline
from srch.native.pace import EXHAUSTED, GAVE_UP, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.families import uniform_cost
from srch.problem.outcome import DEPTH_LIMIT, Options
from srch.problem.trace import Fate, Order
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics.heuristic import Heuristic
from srch.search.records.frontiers import PriorityQueue
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.records.reached import CheapestPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.records.ties import ordered_successors
from srch.search.searchers.best_first import DepthFirst
from srch.search.searchers.deepening import Deepening
from srch.search.searchers.searcher import GraphSearcher, Searcher


class TreeSearch(GraphSearcher):
    """It imitates `like`: it orders or bounds nodes by their *measure*, which is depth, h or f."""

    drops = Fate.CUT_OFF
    keeps_reached = False
    is_complete = False

    frontier: PriorityQueue
    reached: CheapestPaths
    deepens: Final[bool]
    is_depth_first: Final[bool]
    counts_steps: Final[bool]
    is_greedy: Final[bool]

    def __init__(
        self,
        like: type[Searcher],
        problem: CompiledProblem,
        heuristic: Heuristic,
        options: Options,
        observer: Observer | None,
    ) -> None:
        self.order, self.rule = like.order, like.rule
        self.deepens = issubclass(like, Deepening)
        self.is_depth_first = self.deepens or like is DepthFirst
        self.counts_steps, self.is_greedy = like.order is Order.DEPTH, like.order is Order.H
        super().__init__(problem, heuristic, options, observer)

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem, is_indexed=False)
        ties, is_by_depth = self.options.ties, self.counts_steps and not self.is_depth_first
        # As in breadth-first graph search, only siblings tie there.
        self.frontier = PriorityQueue(self.nodes, None if is_by_depth else ties, self.observer)
        self.reached = CheapestPaths(self.nodes, self.observer)
        expand = ordered_successors(self.problem, ties if is_by_depth else None)
        self.space = SearchSpace(self.nodes, expand, self.observer)
        self.depth = self.nodes.column(I32)
        self.limit = DEPTH_LIMIT if self.options.depth_limit is None else self.options.depth_limit
        self.roots = self.cut_offs = 0
        self.ceiling = self.next_ceiling = INT_MAX  # of the measure, in this iteration and the next
        self.is_unfinished = 0  # whether another iteration is needed
        self.least_cut_off = INT_MAX  # the least measure beyond the depth limit

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty() and not self.begin_iteration():
                return GAVE_UP if self.cut_offs else EXHAUSTED
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            for child in self.space.successors(node):
                if self.reached.add_up(child):
                    self.open(child)
        return PAUSED

    @inline
    def open(self, child: Child) -> None:
        depth = 0 if child.parent == NONE else self.depth[child.parent] + 1
        h = self.estimate(child)
        measure = self.measure(depth, child.g, h)
        self.drop(Fate.CUT_OFF)
        if depth > self.limit:
            self.cut_offs += 1
            self.least_cut_off = min(self.least_cut_off, measure)
        elif depth and measure > self.ceiling:
            self.next_ceiling = min(self.next_ceiling, measure)
            self.is_unfinished = 1
        else:
            node = self.nodes.append(child.states, child.at, child.parent, child.operator)
            self.depth[node] = depth
            self.reached.g[node] = child.g
            tie = h if self.is_depth_first or not self.options.ties else 0
            self.frontier.push(node, -depth if self.is_depth_first else measure, tie)

    @inline
    def measure(self, depth: int, g: int, h: int) -> int:
        return depth if self.counts_steps else h if self.is_greedy else self.weight.f(g, h)

    def begin_iteration(self) -> int:
        """Start from the roots, unless the last iteration left nothing out. Only deepening has several."""
        if not self.is_unfinished:
            return 0
        self.ceiling = self.next_ceiling
        self.next_ceiling = INT_MAX
        self.is_unfinished = self.nodes.count = 0
        if self.observer:
            self.observer.restarted(self.ceiling if self.deepens else None)
        for root in range(self.roots):
            self.space.take_root(self.nodes.states, self.nodes.offset(root))
            self.space.child.g = 0
            self.open(self.space.child)
        return 1

    def seed(self, state: Array) -> None:
        self.roots = self.roots + 1
        self.is_unfinished = 1
        self.grow()
        self.nodes.append(state, 0, NONE, 0)
        if self.deepens:
            self.next_ceiling = min(self.next_ceiling, self.measure(0, 0, self.heuristic.estimate(state, 0)))

    def grow(self) -> None:
        super().grow()
        self.frontier.grow(self.roots + self.problem.branching)

    def _cost(self, measure: int) -> int | None:
        """What a measure says of a plan's cost."""
        if self.is_greedy or (self.is_depth_first and not self.deepens):
            return None
        if not self.counts_steps:
            return self.weight.bound(measure)
        step_cost = uniform_cost(self.problem.problem.operators)
        return None if step_cost is None else step_cost * measure

    def bound(self) -> int | None:
        has_begun = self.deepens and self.ceiling < INT_MAX
        return self._cost(
            min(self.least_cut_off, self.ceiling if has_begun else self.frontier.highest_priority)
        )

    def stats(self) -> dict[str, int]:
        return super().stats() | {"cut_off": self.cut_offs}

    def why_stopped(self) -> LimitReached | None:
        if self.goal == NONE:
            cause = f"No plan lies within the depth limit of {self.limit}, and paths go on beyond it."
            return HorizonReached(cause)
        beyond = self._cost(self.least_cut_off)
        if beyond is not None and self.weight.is_one and beyond < self.reached.g[self.goal]:
            return HorizonReached(f"The depth limit of {self.limit} may hide a cheaper plan.")
        return None
