"""The landmark heuristic of LAMA (Richter and Westphal, 2010)."""

from srch.analysis.lists import Lists
from srch.analysis.strips.landmarks import landmarks
from srch.analysis.strips.task import ALWAYS, GOAL
from srch.native import I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.search.heuristics.relaxation.agendas import Agendas
from srch.search.heuristics.relaxation.facts import Disjunctions, Facts, has, include, members
from srch.search.heuristics.relaxation.ff import price_in_costs
from srch.search.records.nodes import NONE, Nodes


class LandmarkCount(CostlyHeuristic):
    """The number of landmarks that a node's path has yet to pass, or must pass again.

    One that does not hold is needed again if it is a goal, or must hold just before one still to come.
    """

    def __init__(self, derivation: Derivation) -> None:
        task = derivation.task
        self.facts = Facts(task, derivation.compiled.layout)
        self.work = len(task.values) / 16
        found = landmarks(task, task.starts(derivation.problem.first), derivation.budget)
        before = {each.fact: [fact for fact in each.before if fact != ALWAYS] for each in found}
        self.costs = {each.fact: each.cost for each in found}
        wanted = before.keys() - {ALWAYS, GOAL}
        self.landmarks = self.facts.bitmap(wanted)
        self.disjunctions = Disjunctions(task, wanted)
        self.goals = self.facts.bitmap(before.get(GOAL, ()))
        self.before = Lists([before.get(fact, ()) for fact in range(task.facts)])
        self.price = filled(I64, [1] * task.facts)
        self.wanted = zeros(I64, self.facts.words)

    def count_costs(self) -> None:
        """From here on, a landmark counts as much as the cheapest step to it."""
        for fact, cost in self.costs.items():
            self.price[fact] = price_in_costs(cost)

    def attach(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.agendas = Agendas(self.facts, nodes)

    def grow(self) -> None:
        self.agendas.grow()

    @inline
    def has_room(self) -> int:
        return self.agendas.has_room()

    def estimate(self, states: Array, at: int) -> int:
        """A search that keeps no paths has passed only the landmarks that hold."""
        self.look_at(states, at)
        return self.price_of_rest(self.landmarks, 0)

    def evaluate(self, node: int) -> int:
        self.look_at(self.nodes.states, self.nodes.offset(node))
        if self.nodes.parent[node] == NONE:
            self.agendas.begin(node, self.landmarks, 0)
        else:
            self.agendas.inherit(node)
        return self.price_of_rest(self.agendas.pool.cells, self.agendas.of[node])

    def look_at(self, states: Array, at: int) -> None:
        self.facts.look_at(states, at)
        self.disjunctions.add_to(self.facts.now)

    def is_gained(self, node: int, states: Array, at: int) -> int:
        """Whether a successor of the node last evaluated has a landmark that the node wants."""
        self.facts.compare(self.nodes.states, self.nodes.offset(node), states, at)
        for change in range(self.facts.changes):
            if has(self.wanted, 0, self.facts.gained[change]):
                return 1
        return 0

    def price_of_rest(self, agendas: Array, agenda: int) -> int:
        wanted = self.wanted
        now = self.facts.now
        for word in range(self.facts.words):
            wanted[word] = self.goals[word] | agendas[agenda + word]
        for word in range(self.facts.words):
            for fact in members(agendas[agenda + word] & ~now[word], word):
                for earlier in self.before.of(fact):
                    include(wanted, 0, earlier)
        total = 0
        for word in range(self.facts.words):
            for fact in members(wanted[word] & ~now[word], word):
                total += self.price[fact]
        return total
