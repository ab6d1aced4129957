"""The cost of reaching each fact from a state, if steps undid nothing. The other modules build on it."""

from operator import mul

from srch.analysis.strips.task import ALWAYS
from srch.native import I32, I64, Array, inline, zeros
from srch.native.arrays import filled
from srch.search.heuristics.derivation import Derivation
from srch.search.heuristics.heuristic import CostlyHeuristic
from srch.search.heuristics.relaxation.facts import Facts
from srch.search.heuristics.relaxation.queue import RadixQueue

UNREACHED = 1 << 62
_LARGEST_IN_PYTHON = 2000  # a task's size
_SIZE_PER_UNIT = 128  # so much of a task is explored in the time of a blind expansion


class RelaxedExploration(CostlyHeuristic):
    """The records of Dijkstra's algorithm on facts. They are arrays, so one code serves every model."""

    def __init__(self, derivation: Derivation) -> None:
        task, budget = derivation.task, derivation.budget
        action, self.needs, self.adds = task.rules
        self.size = task.size
        self.work = self.size / _SIZE_PER_UNIT
        self.compile_first = self.size > _LARGEST_IN_PYTHON
        # A fact is popped once, and a rule fires at most once for each of its needs and once for a cut.
        pushes = task.facts + self.adds.size + sum(map(mul, self.needs.lengths(), self.adds.lengths()))
        budget.reserve(64 * self.size + 16 * pushes)
        self.facts, self.rules, self.actions = task.facts, len(action), len(task.actions.cost)
        self.users = self.needs.inverted(task.facts, budget)
        self.action = filled(I32, action)
        self.state_facts = Facts(task, derivation.compiled.layout)
        self.queue = RadixQueue(pushes)
        self.cost = zeros(I64, self.facts)

    @inline
    def start(self, states: Array, at: int) -> None:
        cost = self.cost
        for fact in range(self.facts):
            cost[fact] = UNREACHED
        self.queue.clear()
        cost[ALWAYS] = 0
        self.queue.push(0, ALWAYS)
        for fact in self.state_facts.holding(states, at):
            cost[fact] = 0
            self.queue.push(0, fact)
