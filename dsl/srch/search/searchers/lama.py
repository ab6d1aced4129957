"""LAMA (Richter and Westphal, 2010), with one more queue, for novelty (Corrêa and Seipp, 2025).

It is a lazy search: a state waits with its parent's estimates, and is evaluated when its turn comes. The
first search is greedy and counts steps. Once there is a plan, it starts again and again as weighted A* on
costs, with falling weights, and drops every path that costs as much as the best plan. If no path is left,
that plan is a cheapest one.
"""

from srch.native import I64, inline
from srch.native.pace import EXHAUSTED, PAUSED, RESTART
from srch.problem.domain import INT_MAX
from srch.problem.trace import SearchTrace
from srch.search.heuristics.relaxation.landmarks import LandmarkCount
from srch.search.heuristics.relaxation.novelty import Novelty
from srch.search.heuristics.weight import capped_sum
from srch.search.records.alternation import Alternation
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.observer import Observer
from srch.search.records.reached import CheapestPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.searchers.satisficing import Satisficing
from srch.system.paths import threshold

# The queues. Two hold only the states that helpful steps lead to.
_BY_FF, _HELPFUL_BY_FF, _BY_LANDMARKS, _HELPFUL_BY_LANDMARKS, _BY_NOVELTY = _QUEUES = range(5)
_BOOST = 1000  # the turns that those two are given whenever an estimate is the lowest yet
_WEIGHTS = (5, 3, 2, 1)
_LEAST_PATIENCE = 8000  # expansions


class Lama(Satisficing):
    rule = "queues by relaxed plans, landmarks and novelty take turns, and helpful steps get more of them"
    is_anytime = True
    work = 16  # its queues wait for memory

    frontier: Alternation
    reached: "Paths"
    least_by_ff = least_by_landmarks = INT_MAX

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():  # a search that reopens nothing may have missed a cheap path
                return EXHAUSTED if self.h_weight or self.reached.most == INT_MAX else RESTART
            if self.space.expanded >= self.gives_up_at:
                return RESTART
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node) if self.reached.g[node] <= self.reached.most else RESTART
            if self.evaluate(node):
                self.expand(node)
        return PAUSED

    @inline
    def evaluate(self, node: int) -> int:
        """Return whether the node may lead to a goal."""
        self.by_ff = self.plan_relaxed(node)
        if self.heuristic.is_dead_end(self.by_ff):
            self.skip("is a dead end")
            return 0
        self.heuristic.find_helpful(self.nodes.states, self.nodes.offset(node))
        self.by_landmarks = self.landmarks.evaluate(node)
        if not self.h_weight:
            self.by_novelty = self.novelty.of_state(self.by_landmarks) << 32 | self.by_landmarks
        if self.by_ff < self.least_by_ff or self.by_landmarks < self.least_by_landmarks:
            self.least_by_ff = min(self.least_by_ff, self.by_ff)
            self.least_by_landmarks = min(self.least_by_landmarks, self.by_landmarks)
            self.frontier.boost(_HELPFUL_BY_FF, _BOOST)
            self.frontier.boost(_HELPFUL_BY_LANDMARKS, _BOOST)
        return 1

    def open(self, child: Child) -> None:
        """A state that is waiting already joins the queues again only if this parent looks better."""
        node = child.node
        by_ff = self.priority(child.g, self.by_ff)
        by_landmarks = self.priority(child.g, self.by_landmarks)
        if child.parent != NONE and self.is_helpful(child):
            self.frontier.push(_HELPFUL_BY_FF, by_ff, node)
            self.frontier.push(_HELPFUL_BY_LANDMARKS, by_landmarks, node)
        if self.reached.is_best_path or by_ff < self.waits_with[node]:
            self.waits_with[node] = by_ff
            self.frontier.push(_BY_FF, by_ff, node)
            self.frontier.push(_BY_LANDMARKS, by_landmarks, node)
            if not self.h_weight:
                self.frontier.push(_BY_NOVELTY, self.by_novelty, node)
        if self.observer and self.reached.is_best_path:
            self.observer.estimated(self.by_ff)
            self.observer.queued(node, (by_ff, node))

    @inline
    def is_helpful(self, child: Child) -> int:
        """Whether its step is in the relaxed plan, or reaches a landmark that is wanted."""
        return self.heuristic.is_helpful(child.operator) or self.landmarks.is_gained(
            child.parent, child.states, child.at
        )

    @inline
    def priority(self, g: int, h: int) -> int:
        return capped_sum(g, self.h_weight * h) if self.h_weight else h

    @inline
    def has_room(self) -> int:
        return Satisficing.has_room(self) and self.landmarks.has_room()

    # The rest runs as Python.

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = Alternation(self.nodes, len(_QUEUES), self.observer)
        self.reached = Paths(self.nodes, self.frontier)
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer)
        self.waits_with = self.nodes.column(I64)  # the least key of each node in the queue by FF
        self.landmarks = LandmarkCount(self.heuristic.derivation)
        self.landmarks.attach(self.nodes)
        self.novelty = Novelty(self.landmarks.facts, self.problem.budget)
        self.searches = 0  # that have begun
        self.gives_up_at = INT_MAX  # expansions
        self.h_weight = 0  # while it is greedy

    def aim_below(self, cost: int) -> bool:
        """After another search's plan, the greedy one goes on for a while, since its own is often better."""
        if self.observer:
            self.observer.flush()
            self.observer.trace.cut = True
        if self.reached.most == INT_MAX:
            self.patience = max(threshold(_LEAST_PATIENCE, impatient=1), self.expanded)
            self.gives_up_at = self.expanded + len(_WEIGHTS) * self.patience
        self.reached.most = cost - 1
        return bool(self.h_weight) or self.goal != NONE

    def begin(self) -> None:
        """Each search after the first takes the next weight.

        One that finds no better plan gives way after a while, which doubles once all have had a turn.
        """
        if self.searches == 1:
            self.reached.reopens = 1
            self.heuristic.count_costs()
            self.landmarks.count_costs()
        if self.searches:
            rounds, turn = divmod(self.searches - 1, len(_WEIGHTS))
            self.h_weight = _WEIGHTS[turn]
            self.gives_up_at = self.expanded + (self.patience << rounds)
            for record in self.nodes, self.frontier, self.landmarks.agendas:
                record.clear()
        self.searches += 1
        self.by_ff = self.by_landmarks = self.by_novelty = 0  # of the node being expanded
        self.least_by_ff = self.least_by_landmarks = INT_MAX
        super().begin()

    def progress(self) -> int:
        return INT_MAX - self.least_by_ff

    def grow(self) -> None:
        super().grow()
        self.landmarks.grow()

    def stats(self) -> dict[str, int]:
        return super().stats() | {"reopened": self.reached.reopened}

    def finish_trace(self, trace: SearchTrace, observer: Observer) -> None:
        trace.note = "A node waits with its parent's estimates. Only the search for the first plan is shown."


class Paths(CheapestPaths):
    """A state keeps the cheapest path that is known to it when it is expanded, unless it `reopens`.

    `improves` also holds for any other path to a state that is still waiting.
    """

    def __init__(self, nodes: Nodes, frontier: Alternation) -> None:
        super().__init__(nodes, None)
        self.closed = frontier.closed
        self.most = INT_MAX  # that a path may cost
        self.reopens = self.reopened = 0
        self.is_best_path = 0  # whether the last child became the path to its state

    @inline
    def improves(self, child: Child) -> int:
        child.g = 0 if child.parent == NONE else capped_sum(self.g[child.parent], child.cost)
        if child.g > self.most:
            return 0
        if not self.is_new(child):
            is_closed = self.closed[child.node]
            if child.g >= self.g[child.node] or (is_closed and not self.reopens):
                self.is_best_path = 0
                return not is_closed
            self.reopened += is_closed
            self.adopt(child)
        self.g[child.node] = child.g
        self.is_best_path = 1
        return 1
