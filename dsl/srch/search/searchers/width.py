"""Best-first width search (Lipovetzky and Geffner, 2017), with the evaluation that they call f5.

The newest state comes first, and then the one with the fewest goals left. A state's novelty is judged among
those that have as many goals left, and whose paths have passed as many facts of the last relaxed plan. That
plan is made only where a goal has just been reached, so most states cost far less than an estimate would.
"""

from srch.native import I32, I64, inline, popcount, zeros
from srch.native.pace import EXHAUSTED, PAUSED
from srch.search.heuristics.relaxation.agendas import Agendas
from srch.search.heuristics.relaxation.facts import Disjunctions, Facts, has
from srch.search.heuristics.relaxation.novelty import Novelty
from srch.search.records.frontiers import PriorityQueue
from srch.search.records.nodes import NONE, Nodes
from srch.search.records.reached import CountedPaths
from srch.search.records.space import Child, SearchSpace
from srch.search.searchers.satisficing import Satisficing

_CLASSES_PER_GOAL = 251


class BestFirstWidth(Satisficing):
    rule = "the most novel state comes first, and then the one with the fewest goals left, which is h"

    frontier: PriorityQueue

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return EXHAUSTED
            node = self.frontier.pop()
            if self.space.is_goal(node):
                return self.found(node)
            if self.set_agenda(node):
                self.expand(node)
        return PAUSED

    @inline
    def set_agenda(self, node: int) -> int:
        """Note the facts of the last relaxed plan that are still to come. Return whether there is one."""
        self.facts.look_at(self.nodes.states, self.nodes.offset(node))
        if self.disjunctions.axioms:  # too dear to judge for every child
            self.goals_left[node] = self.count_goals()
        parent = self.nodes.parent[node]
        if parent != NONE and self.goals_left[node] >= self.goals_left[parent]:
            self.agendas.inherit(node)
            return 1
        if self.heuristic.is_dead_end(self.plan_relaxed(node)):
            self.skip("is a dead end")
            return 0
        self.passed[node] = 0
        self.heuristic.list_needs(self.needed)
        self.agendas.begin(node, self.needed, 0)
        return 1

    @inline
    def open(self, child: Child) -> None:
        novelty = self.judge_root(child) if child.parent == NONE else self.judge(child)
        if self.observer:
            self.observer.estimated(self.goals_left[child.node])
        self.frontier.push(child.node, novelty, self.goals_left[child.node])

    def count_goals(self) -> int:
        """Those that the state last looked at leaves."""
        self.disjunctions.add_to(self.facts.now)
        left = 0
        for word in range(self.facts.words):
            left += popcount(self.goals[word] & ~self.facts.now[word])
        return left

    def judge_root(self, root: Child) -> int:
        self.facts.look_at(root.states, root.at)
        self.goals_left[root.node] = self.count_goals()
        self.passed[root.node] = 0
        return self.novelty.of_state(self.class_of(root.node))

    def judge(self, child: Child) -> int:
        """Its novelty. Its counts are worked out from its parent's, by the few facts that differ."""
        facts = self.facts
        parent = child.parent
        facts.compare(self.nodes.states, self.nodes.offset(parent), child.states, child.at)
        left = self.goals_left[parent]
        passed = self.passed[parent]
        for change in range(facts.changes):
            left += has(self.goals, 0, facts.lost[change]) - has(self.goals, 0, facts.gained[change])
            passed += has(self.agendas.pool.cells, self.agendas.of[parent], facts.gained[change])
        self.goals_left[child.node] = left
        self.passed[child.node] = 0 if left < self.goals_left[parent] else passed
        kind = self.class_of(child.node)
        facts.toggle_changes()
        novelty = (
            self.novelty.of_changes(kind) if kind == self.class_of(parent) else self.novelty.of_state(kind)
        )
        facts.toggle_changes()
        return novelty

    @inline
    def class_of(self, node: int) -> int:
        return self.goals_left[node] * _CLASSES_PER_GOAL + self.passed[node]

    @inline
    def has_room(self) -> int:
        return Satisficing.has_room(self) and self.agendas.has_room()

    # The rest runs as Python.

    def assemble(self) -> None:
        self.nodes = Nodes(self.problem)
        self.frontier = PriorityQueue(self.nodes, None, self.observer)
        self.reached = CountedPaths(self.nodes)
        self.space = SearchSpace(self.nodes, self.problem.expand, self.observer)
        task = self.heuristic.derivation.task
        self.facts = Facts(task, self.problem.layout)
        self.agendas = Agendas(self.facts, self.nodes)
        self.novelty = Novelty(self.facts, self.problem.budget)
        self.goals = self.facts.bitmap(task.goals)
        self.disjunctions = Disjunctions(task, task.goals)
        self.needed = zeros(I64, self.facts.words)
        self.goals_left, self.passed = self.nodes.column(I32), self.nodes.column(I32)

    def grow(self) -> None:
        super().grow()
        self.agendas.grow()
