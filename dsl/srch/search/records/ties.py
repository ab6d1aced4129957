"""The orders that `--ties` asks for, among the entries of a priority queue and among a node's successors.

Names exist only in Python, so a search that orders by them is never compiled.
"""

import re
from heapq import heappop, heappush
from typing import Final

from srch.native import I32, Array, inline
from srch.native.arrays import GrowingArray
from srch.problem.names import state_name
from srch.problem.outcome import Ties
from srch.problem.problem import PlanningProblem, RawState
from srch.search.compiled.problem import CompiledProblem
from srch.search.records.heap import Heap
from srch.search.records.nodes import Nodes
from srch.search.records.space import Expand

NameKey = tuple[tuple[str | int, ...], str]


def _name_key(problem: PlanningProblem, state: RawState) -> NameKey:
    """Alphabetical order, in which case counts last and 9 comes before 10."""
    name = state_name(problem, state)
    parts = re.split(r"((?:(?<!\w)-)?[0-9]{1,100})", name.casefold())
    return tuple(int(part) if at % 2 else part for at, part in enumerate(parts)), name


class ByAge:
    """Among equal entries, the one that was pushed first, or last."""

    sign: Final[int]

    def __init__(self, nodes: Nodes, ties: Ties) -> None:
        self.heap = Heap(nodes.problem.budget)  # of each entry's age times the sign
        self.sign = 1 if ties is Ties.FIRST else -1
        self.node = GrowingArray(I32)  # of each entry, by age
        self.pushed = self.size = 0

    def grow(self, room: int) -> None:
        self.heap.grow(room)
        self.node.make_room(self.pushed + room, self.heap.budget)

    def final_tie(self, node: int) -> int:
        return self.sign * (self.pushed - 1)

    @inline
    def has_room(self, room: int) -> int:
        return self.heap.has_room(room) and self.pushed + room <= self.node.length

    @inline
    def least_key(self) -> int:
        return self.heap.least_key()

    @inline
    def least_node(self) -> int:
        return self.node[self.sign * self.heap.least_item()]

    @inline
    def push(self, key: int, tie: int, node: int) -> None:
        if not self.size:
            self.pushed = 0
        self.node[self.pushed] = node
        self.heap.push(key, tie, self.sign * self.pushed)
        self.pushed += 1
        self.size += 1

    @inline
    def pop(self) -> int:
        node = self.least_node()
        self.heap.pop()
        self.size -= 1
        return node


class ByName:
    """Among equal entries, the state whose name comes first."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.heap: list[tuple[int, int, tuple[NameKey, int]]] = []

    @property
    def size(self) -> int:
        return len(self.heap)

    def grow(self, room: int) -> None:
        """A list grows by itself."""

    def final_tie(self, node: int) -> tuple[NameKey, int]:
        return _name_key(self.nodes.problem.problem, self.nodes.state(node)), node

    def has_room(self, room: int) -> int:
        return 1

    def least_key(self) -> int:
        return self.heap[0][0]

    def least_node(self) -> int:
        return self.heap[0][2][1]

    def push(self, key: int, tie: int, node: int) -> None:
        heappush(self.heap, (key, tie, self.final_tie(node)))

    def pop(self) -> int:
        return heappop(self.heap)[2][1]


def ordered_successors(problem: CompiledProblem, ties: Ties | None) -> Expand:
    """The problem's `expand`, for a search in which only siblings can tie."""
    if ties in (None, Ties.FIRST):
        return problem.expand
    siblings = _Siblings(problem)
    return siblings.by_name if ties is Ties.NAME else siblings.last_first


class _Siblings:
    def __init__(self, problem: CompiledProblem) -> None:
        self.problem = problem

    def last_first(self, states: Array, at: int, out: Array, start: int) -> int:
        stride = self.problem.stride
        end = self.problem.expand(states, at, out, start)
        for offset in range(0, (end - start) // stride // 2 * stride, self.problem.stride):
            for word in range(stride):
                first = out[start + offset + word]
                out[start + offset + word] = out[end - stride - offset + word]
                out[end - stride - offset + word] = first
        return end

    def by_name(self, states: Array, at: int, out: Array, start: int) -> int:
        problem, stride = self.problem, self.problem.stride
        end = problem.expand(states, at, out, start)
        places = range(start, end, stride)
        order = sorted(places, key=lambda place: _name_key(problem.problem, problem.unpack(out, place)))
        out[start:end] = memoryview(b"".join(out[place : place + stride] for place in order)).cast("q")
        return end
