"""Every state that some roots lead to, listed breadth first and beyond goals too, and the steps between them.

`explore`, `check`, explanations, diagrams, dead-end filling and the search shared by many starts all read it.
"""

from collections.abc import Iterator
from typing import Final

from srch.errors import OutOfMemory
from srch.native import I32, I64, U8, inline, zeros
from srch.native.arrays import GrowingArray
from srch.native.pace import DONE, PAUSED
from srch.problem.families import extents
from srch.problem.outcome import Options
from srch.search.compiled.problem import CompiledProblem
from srch.search.heuristics.heuristic import Blind
from srch.search.records.space import Child
from srch.search.searchers.breadth_first import BreadthFirst

_MOST_STEPS = (1 << 31) - 1


class StateGraph(BreadthFirst):
    """Steps are numbered from 1, in the order of their tails. It is DONE when all states are listed."""

    keeps_steps: Final[bool]
    stops_at_goals: Final[bool]

    def __init__(self, problem: CompiledProblem, keeps_steps: bool, finds_nodes: bool = False) -> None:
        self.keeps_steps, self.finds_nodes = keeps_steps, keeps_steps or finds_nodes
        self.stops_at_goals = problem.problem.stops_at_goals
        super().__init__(problem, Blind(), Options())

    def assemble(self) -> None:
        super().assemble()
        operators = len(self.problem.problem.operators)
        self.goals = self.dead_ends = self.first_dead_end = self.max_branching = self.steps = 0
        self.is_goal = self.nodes.column(U8)
        self.has_applied = zeros(U8, operators)
        # The first node, plus 1, at which the goal meets a fault, and then the same for each operator.
        self.faulty = zeros(I32, operators + 1)
        if self.keeps_steps:
            self.last_in, self.last_out = self.nodes.column(I32), self.nodes.column(I32)
            self.tail, self.head, self.operator, self.earlier_in = (GrowingArray(I32) for _ in range(4))
            self.cost = GrowingArray(I64)

    def step(self, quota: int) -> int:
        for _ in self.turns(quota):
            if self.frontier.is_empty():
                return DONE
            self.list_steps(self.frontier.pop())
        return PAUSED

    @inline
    def list_steps(self, node: int) -> None:
        before = self.space.generated
        self.is_goal[node] = self.space.is_goal(node)
        # No plan passes through a fault.
        if not self.met_fault(node) and not (self.stops_at_goals and self.is_goal[node]):
            for child in self.space.successors(node):
                self.reached.improves(child)
                self.add_step(child)
            self.met_fault(node)
        if self.keeps_steps:
            self.last_out[node] = self.steps
        self.goals += self.is_goal[node]
        if self.space.generated == before and not self.is_goal[node]:
            self.first_dead_end = self.first_dead_end if self.dead_ends else node
            self.dead_ends += 1
        self.max_branching = max(self.max_branching, self.space.generated - before)

    @inline
    def add_step(self, child: Child) -> None:
        self.has_applied[child.operator] = 1
        if self.keeps_steps:
            step = self.steps = self.steps + 1
            self.tail[step] = child.parent
            self.head[step] = child.node
            self.operator[step] = child.operator
            self.cost[step] = child.cost
            self.earlier_in[step] = self.last_in[child.node]
            self.last_in[child.node] = step

    @inline
    def met_fault(self, node: int) -> int:
        """Note a fault and clear it, if the problem tolerates faults."""
        fault = self.problem.fault
        if not self.problem.tolerates_faults or not fault[0]:
            return 0
        source = max(0, fault[1] + 1)
        self.faulty[source] = self.faulty[source] or node + 1
        fault[0] = 0
        return 1

    def steps_from(self, node: int) -> Iterator[int]:
        """Of a node that has been expanded."""
        yield from range(self.last_out[node - 1] + 1 if node else 1, self.last_out[node] + 1)

    def steps_into(self, node: int) -> Iterator[int]:
        step = self.last_in[node]
        while step:
            yield step
            step = self.earlier_in[step]

    @inline
    def has_room(self) -> int:
        if self.keeps_steps and self.steps + self.problem.branching >= self.cost.length:
            return 0
        return self.nodes.has_room(self.problem.branching)

    # The rest runs as Python.

    def grow(self) -> None:
        super().grow()
        if self.keeps_steps:
            if (wanted := self.steps + self.problem.branching + 2) > _MOST_STEPS:
                raise OutOfMemory("The state graph has more steps than can be numbered (2 ** 31).")
            for column in self.tail, self.head, self.operator, self.earlier_in, self.cost:
                column.make_room(max(256, wanted), self.problem.budget)

    def bound(self) -> None:
        return None

    def active_names(self) -> set[str]:
        """Those of the operators that applied in some state."""
        applied, operators = self.has_applied.tobytes(), self.problem.problem.operators
        return {each.name for each, at in extents(operators) if 1 in applied[at.start : at.stop]}
