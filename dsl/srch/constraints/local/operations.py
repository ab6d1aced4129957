"""How each operation of an `ExpressionGraph` is evaluated afresh, in restricted Python."""

from collections.abc import Sequence
from typing import Final

from srch.constraints.local import graph as op
from srch.constraints.local.graph import ExpressionGraph, Measure
from srch.constraints.local.numbers import Rows, excess, graded, nearest, packed
from srch.native import I64, inline, wrap, zeros


class Operations:
    """The arrays of a graph. An edge is a place in `arguments.items`, and names one argument of a node."""

    # What a graph does not use is not compiled.
    has_tables: Final[bool]
    has_arithmetic: Final[bool]

    def __init__(self, graph: ExpressionGraph) -> None:
        self.nodes = len(graph.operations)
        self.operation = packed(graph.operations)
        self.arguments = Rows(graph.arguments)
        self.data = packed(graph.data)
        self.pool = packed(graph.pool)
        self.value = zeros(I64, self.nodes + graph.counts)  # of each node; then the counts for CLASHES
        used = set(graph.operations)
        self.has_tables = bool(used & {op.DENSE, op.SPARSE})
        self.has_arithmetic = bool(used & {op.PRODUCT, op.QUOTIENT, op.REMAINDER, op.ISQRT})
        self.measures = _Measures(list(graph.measures)) if graph.measures else None
        self.work = graph.work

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
        if self.measures and operation == op.MEASURE:
            return self.measures.evaluate(self, first, stop, data)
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


class _Measures:
    """Calls a node's measure. The chain is fixed when compiling, so only the measures in use are compiled."""

    number: Final[int]

    def __init__(self, measures: Sequence[Measure], number: int = 0) -> None:
        self.number = number
        self.measure = measures[number]
        self.rest = _Measures(measures, number + 1) if number + 1 < len(measures) else None

    @inline
    def evaluate(self, nodes: Operations, first: int, stop: int, data: int) -> int:
        if self.rest and nodes.pool[data] != self.number:
            return self.rest.evaluate(nodes, first, stop, data)
        return self.measure(nodes, first, stop, data + 1)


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
