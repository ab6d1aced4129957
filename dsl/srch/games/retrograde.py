"""Retrograde analysis: list every state, then score each from those that it leads to.

States that lead to one another form a component, and a component is solved after all that it leads to. On a
cycle, a state is settled when its mover has a step that wins, or has none left that might not lose. Those
that are never settled are where play goes on for ever.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from srch.games.compiled import OVER, CompiledGame
from srch.games.components import Components
from srch.games.engine import Engine
from srch.native import I32, U8, inline, zeros
from srch.native.pace import DONE, FULL, PAUSED
from srch.problem.domain import INT_MAX
from srch.problem.games import CHANCE, LOST, YOU, Choice, chance_on_cycle, stuck
from srch.problem.problem import RawState
from srch.search.driver import Driver
from srch.search.graph import Distances
from srch.search.records.heap import Heap
from srch.search.records.nodes import NONE
from srch.search.searchers.state_graph import StateGraph

_UNSETTLED = -1  # plies


class Retrograde(Engine):
    """Of equally good steps, a side that is winning takes the quickest, and any other the slowest."""

    def __init__(self, game: CompiledGame, on_slice: Callable[[], None], merges: bool = False) -> None:
        """If it `merges` symmetric states, it lists one of each class."""
        super().__init__(game, on_slice)
        self.symmetry = game.canonical_form() if merges else None
        self.graph = StateGraph(game.reduced(self.symmetry) if self.symmetry else game, keeps_steps=True)
        self._lister = Driver(self.graph, on_slice)
        self.is_solved = False

    def step(self, quota: int) -> int:
        order = self.components.order
        for _ in range(quota):
            if self.numbers.divisor or self.culprit != NONE:
                return FULL
            if self.opened < self.count and self.is_current(order[self.opened]):
                self.open(order[self.opened])
                self.opened += 1
            elif self.offers.size:
                step = self.offers.least_item()
                self.offers.pop()
                self.settle(self.graph.tail[step], step)
            elif self.closed < self.opened:
                self.close(order[self.closed])
                self.closed += 1
            elif self.opened == self.count:
                return DONE
            else:
                self.current = self.components.number[order[self.opened]]
        return PAUSED

    @inline
    def open(self, node: int) -> None:
        """Score a state that lies on no cycle. Offer any other the steps that leave its component."""
        graph = self.graph
        mover = self.mover[node] = self.game.examine(graph.nodes.states, graph.nodes.offset(node))
        self.plies[node] = _UNSETTLED
        inner = 0
        for step in graph.steps_from(node):
            self.steps_left[node] += 1
            inner += self.is_current(graph.head[step])
        if mover >= OVER or not self.steps_left[node]:
            self.plies[node] = 0
            self.score[node] = self.numbers.final(mover) if mover >= OVER else -self.numbers.infinity
            if mover < OVER and not self.game.counts_costs:
                self.culprit = node
        elif mover == CHANCE:
            self.plies[node] = self.plies[graph.head[self.best_step(node)]] + 1
            self.score[node] = self.expectation(node)
            if inner:
                self.culprit = node
        elif not inner:
            self.take(node, self.best_step(node))
        else:
            for step in graph.steps_from(node):
                if not self.is_current(graph.head[step]):
                    self.offer(node, step)

    def offer(self, node: int, step: int) -> None:
        """Tell a state on a cycle that one of its steps has a final score."""
        if self.score_of(step) == self.numbers.endless:
            return
        self.steps_left[node] -= 1
        if not self.is_winning(node, self.score_of(step)):
            if self.steps_left[node]:
                return
            step = self.best_step(node)
        score = self.score_of(step)
        # As in Dijkstra's algorithm, the offer that is taken first is one that no later offer can beat.
        urgency = score if self.game.counts_costs else abs(score)
        self.offers.push(-urgency, self.plies[self.graph.head[step]], step)

    @inline
    def settle(self, node: int, step: int) -> None:
        graph = self.graph
        if self.plies[node] == _UNSETTLED:
            self.take(node, step)
            for inward in graph.steps_into(node):
                if self.is_current(graph.tail[inward]) and self.plies[graph.tail[inward]] == _UNSETTLED:
                    self.offer(graph.tail[inward], inward)

    @inline
    def close(self, node: int) -> None:
        if self.plies[node] == _UNSETTLED:
            self.plies[node] = 0
            self.score[node] = self.numbers.endless

    @inline
    def take(self, node: int, step: int) -> None:
        self.score[node] = self.score_of(step)
        self.plies[node] = self.plies[self.graph.head[step]] + 1

    def best_step(self, node: int) -> int:
        """Of a state whose steps all have their scores. For chance, the likeliest, unless one loses."""
        best = NONE
        for step in self.graph.steps_from(node):
            if best == NONE or self.is_better(node, step, best):
                best = step
        return best

    @inline
    def is_better(self, node: int, step: int, other: int) -> int:
        graph = self.graph
        score = self.score_of(step)
        rival = self.score_of(other)
        if self.mover[node] == CHANCE:
            lost = -self.numbers.infinity
            is_likelier = self.game.odds(graph.cost[step]) > self.game.odds(graph.cost[other])
            return rival != lost and (score == lost or is_likelier)
        if score != rival:
            return (score > rival) == (self.mover[node] == YOU)
        delay = self.plies[graph.head[step]] - self.plies[graph.head[other]]
        return delay < 0 if self.is_winning(node, score) else delay > 0

    @inline
    def expectation(self, node: int) -> int:
        total = weight = 0
        for step in self.graph.steps_from(node):
            if self.score_of(step) == -self.numbers.infinity:
                return -self.numbers.infinity
            total += self.game.odds(self.graph.cost[step]) * self.score_of(step)
            weight += self.game.odds(self.graph.cost[step])
        return self.numbers.mean(total, weight)

    @inline
    def is_winning(self, node: int, score: int) -> int:
        """Whether a state's mover likes this score better than endless play."""
        return score > self.numbers.endless if self.mover[node] == YOU else score < self.numbers.endless

    @inline
    def score_of(self, step: int) -> int:
        return self.numbers.before(self.score[self.graph.head[step]], self.graph.cost[step])

    @inline
    def is_current(self, node: int) -> int:
        return self.components.number[node] == self.current

    # The rest runs as Python.

    def stats(self) -> dict[str, int]:
        return {"states": self.graph.nodes.count, "moves": self.graph.steps}

    def solve(self, most: int = INT_MAX) -> bool:
        """Go on until the game is solved, or about `most` states are listed in all. Return whether it is."""
        graph = self.graph
        while not self.is_solved and graph.nodes.count < most:
            stretch = max(1, (most - graph.nodes.count) // max(1, self.game.branching))
            if self._lister.run(min(INT_MAX, graph.expanded + stretch)) == DONE:
                self._score_all()
        return self.is_solved

    def best(self, played: Sequence[RawState]) -> Choice:
        self.solve()
        graph, state = self.graph, played[-1]
        node = self.node_of(state)
        score, step = self.numbers.exact(self.score[node]), self.best_step(node)
        if score == LOST and step != NONE and self.mover[node] == YOU:
            step = min(
                graph.steps_from(node), key=lambda each: graph.cost[each] + self._hopes.cost[graph.head[each]]
            )
        if step == NONE or graph.nodes.state(node) == state:
            return Choice(score, None if step == NONE else graph.operator[step])
        wanted = graph.head[step], graph.cost[step]  # of a step from another state of the class
        moves = self.game.successors(state)
        return Choice(
            score, next(move.operator for move in moves if (self.node_of(move.state), move.cost) == wanted)
        )

    @cached_property
    def _hopes(self) -> Distances:
        """The costs if the opponent helped. In a lost game you try that way, to show what stops it."""
        return Distances(self.graph)

    def node_of(self, state: RawState) -> int:
        """NONE if it is not listed."""
        key = self.game.pack(state)
        if self.symmetry:
            self.symmetry.write(key, 0, key, 0)
        return self.graph.nodes.find(key, 0)

    def _score_all(self) -> None:
        budget = self.game.budget
        self.components = Components(self.graph)
        count = self.count = self.graph.nodes.count
        while not self.is_solved:
            if (numbers := self.numbers.fitting(count)) is not self.numbers:
                self.use(numbers)
            budget.reserve(9 * count)
            self.mover, self.plies, self.steps_left = zeros(U8, count), zeros(I32, count), zeros(I32, count)
            self.score = numbers.array(count)
            self.offers = Heap(budget)
            self.offers.entries = numbers.array(3 * (self.graph.steps + 1) * self.components.has_cycle)
            self.opened = self.closed = 0  # places in the order of the components
            self.current = self.culprit = NONE
            while (signal := self.slice()) == PAUSED:
                pass
            self._raise_for_culprit()
            self.is_solved = signal == DONE and not numbers.divisor

    def _raise_for_culprit(self) -> None:
        if (node := self.culprit) != NONE:
            graph, rules = self.graph, self.game.rules
            for step in graph.steps_from(node):
                if self.is_current(graph.head[step]):
                    raise chance_on_cycle(rules, graph.nodes.state(node), graph.operator[step])
            raise stuck(rules, graph.nodes.state(node))
