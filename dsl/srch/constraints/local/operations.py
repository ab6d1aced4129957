"""How each operation of a `Graph` is evaluated afresh, in restricted Python."""

from typing import Final

from srch.constraints.local import graph as op
from srch.constraints.local.graph import Graph
from srch.constraints.local.numbers import Rows, excess, graded, nearest, packed
from srch.native import I64, inline, wrap, zeros
from srch.problem.domain import INT_MAX


class Operations:
    # What a graph does not use is not compiled.
    has_tables: Final[bool]
    has_arithmetic: Final[bool]
    has_walks: Final[bool]
    has_tasks: Final[bool]

    def __init__(self, graph: Graph) -> None:
        self.nodes = len(graph.operations)
        self.operation = packed(graph.operations)
        self.arguments = Rows(graph.arguments)
        self.data = packed(graph.data)
        self.pool = packed(graph.pool)
        self.value = zeros(I64, self.nodes + graph.counts)  # of each node; then the counts for CLASHES
        self.visited = zeros(I64, max(map(len, graph.arguments)))  # by which walk
        self.walks = 0
        used = set(graph.operations)
        self.has_tables = bool(used & {op.DENSE, op.SPARSE})
        self.has_arithmetic = bool(used & {op.PRODUCT, op.QUOTIENT, op.REMAINDER, op.ISQRT})
        self.has_walks = op.STRAYS in used
        self.has_tasks = op.OVERLOAD in used
        # Roughly the most work that one evaluation of every node takes.
        self.work = sum(
            len(arguments) ** 2 // 4 if operation == op.OVERLOAD else len(arguments)
            for operation, arguments in zip(graph.operations, graph.arguments, strict=True)
        )

    @inline
    def read(self, edge: int) -> int:
        return self.value[self.arguments.items[edge]]

    def evaluate(self, node: int) -> int:
        operation = self.operation[node]
        first = self.arguments.start[node]
        stop = self.arguments.start[node + 1]
        data = self.data[node]
        a = self.read(first)
        b = self.read(stop - 1)
        if self.has_tables and operation == op.DENSE:
            return self._dense(first, stop, data)
        if self.has_tables and operation == op.SPARSE:
            return self._sparse(first, stop, data)
        if operation <= op.DISTANCE:
            member = nearest(self.pool, data, a)
            return a == member if operation == op.IN else graded(excess(a, member) + excess(member, a))
        if operation == op.EXCESS:
            return graded(excess(a, b)) + self.pool[data] if a >= b else 0
        if operation <= op.AT_MOST:
            return a == b if operation == op.EQUAL else a <= b
        if operation <= op.MAX:
            for edge in range(first + 1, stop):
                a = min(a, self.read(edge)) if operation == op.MIN else max(a, self.read(edge))
            return a
        if operation <= op.ELEMENT:
            return self.read(self.chosen(node))
        if self.has_arithmetic and operation <= op.ISQRT:
            return _arithmetic(operation, a, b)
        if self.has_walks and operation == op.STRAYS:
            return self._strays(first, stop, self.pool[data])
        if self.has_tasks and operation == op.OVERLOAD:
            return self._overload(first, stop)
        return wrap(abs(a))

    @inline
    def chosen(self, node: int) -> int:
        """The edge to the argument whose value an IF or an ELEMENT has."""
        first = self.arguments.start[node]
        return first + (2 - self.read(first) if self.operation[node] == op.IF else 1 + self.read(first))

    def _dense(self, first: int, stop: int, data: int) -> int:
        pool = self.pool
        cell = 0
        at = data + 1
        for edge in range(first, stop):
            key = self.read(edge)
            if key < pool[at] or key > pool[at + 1]:
                return pool[data]
            cell = cell * (pool[at + 1] - pool[at] + 1) + (key - pool[at])
            at += 2
        return pool[at + cell]

    def _sparse(self, first: int, stop: int, data: int) -> int:
        pool = self.pool
        low = 0
        high = pool[data + 1]
        while low < high:
            middle = (low + high) >> 1
            at = data + 2 + middle * (stop - first + 1)
            edge = first
            while edge < stop and pool[at] == self.read(edge):
                at += 1
                edge += 1
            if edge == stop:
                return pool[at]
            if pool[at] < self.read(edge):
                low = middle + 1
            else:
                high = middle
        return pool[data]

    def _strays(self, first: int, stop: int, is_path: int) -> int:
        self.walks += 1
        size = stop - first - is_path
        missed = size
        last = 0
        at = self.read(first) if is_path else 0
        while at >= 0 and at < size and self.visited[at] != self.walks:
            self.visited[at] = self.walks
            missed -= 1
            last = at
            at = self.read(first + is_path + at)
        return missed + (at != (last if is_path else 0))

    def _overload(self, first: int, stop: int) -> int:
        """For each task that starts in an overload, the time until one of the tasks running then ends."""
        total = 0
        for task in range(first + 1, stop, 3):
            time = self.read(task)
            load = 0
            relief = INT_MAX
            for other in range(first + 1, stop, 3):
                end = wrap(self.read(other) + self.read(other + 1))
                if self.read(other) <= time and time < end:
                    load += self.read(other + 2)
                    relief = min(relief, end)
            if load > self.read(first):
                total += graded(excess(relief, time))
        return total


def _arithmetic(operation: int, a: int, b: int) -> int:
    if operation == op.PRODUCT:
        return wrap(a * b)
    if operation == op.ISQRT:
        root = 0
        for bit in range(31, -1, -1):
            trial = root + (1 << bit)
            if trial <= a // trial:
                root = trial
        return root
    if b == 0:
        return 0
    return wrap(a // b) if operation == op.QUOTIENT else a % b
