"""A local search's current assignment, with its violation and cost kept up to date. Restricted Python.

A move is some calls of `assign`, then `propagate`, then `commit` or `undo`. Only the nodes that read a
changed value are evaluated again, lowest first. Sums and counts of clashes are only adjusted by the change.
"""

from collections import Counter
from collections.abc import Sequence

from srch.constraints.local import graph as op
from srch.constraints.local.graph import ExpressionGraph
from srch.constraints.local.numbers import Rows, packed
from srch.constraints.local.operations import Operations
from srch.constraints.lowering.system import ConstraintSystem
from srch.native import I64, inline, wrap, zeros
from srch.native.chance import Chance
from srch.problem.expr import Var

_IDLE = -2
_END = -1
_GREATEST_WEIGHT = 1 << 12


class ScoredAssignment(Operations):
    def __init__(
        self, graph: ExpressionGraph, system: ConstraintSystem, ceiling: Var | None, values: Sequence[int]
    ) -> None:
        roots = list(dict.fromkeys(map(graph.violation, system.conditions)))
        self.objective = graph.value(system.objective)
        self.ceiling = graph.value(ceiling) if ceiling else -1
        super().__init__(graph)
        self._link(graph)
        self.variables = len(values)
        self.pending = zeros(I64, self.nodes)  # the change that is yet to be added to a node
        self.behind = packed([_IDLE] * self.nodes)  # the next node that waits on the same level
        self.waiting = packed([_END] * (max(self.level) + 1))
        self.highest = 0
        # Pairs of a place in `value` and what it held. A move assigns a variable at most twice.
        self.trail = zeros(I64, 4 * (self.nodes + 2 * len(self.users.items)))
        self.trailed = 0

        self.weight = zeros(I64, len(self.value))  # positive for the constraints
        self.broken = zeros(I64, len(roots))  # the constraints that the committed assignment violates
        self.place = zeros(I64, self.nodes)  # in `broken`, counted from 1
        self.broken_count = 0
        self.violation = self.committed = 0  # weighted; now, and at the last commit
        for root in roots:
            self.weight[root] = 1
        for node in range(self.nodes):
            graph.check()
            self.value[node] = values[node] if node < len(values) else self._first_value(graph, node)
            self.violation += self.weight[node] * self.value[node]
            self._update_broken(node)
        self.commit()

    def _link(self, graph: ExpressionGraph) -> None:
        users: list[list[int]] = [[] for _ in graph.arguments]
        levels: list[int] = []
        for node, arguments in enumerate(graph.arguments):
            graph.check()
            levels.append(max((levels[argument] + 1 for argument in arguments), default=0))
            is_sum = graph.operations[node] <= op.TOTAL
            for at, argument in enumerate(arguments, graph.data[node] + 1):
                users[argument] += node, graph.pool[at] if is_sum else 0
        self.users = Rows(users)  # pairs of a user and the weight that it gives this node
        self.level = packed(levels)

    def _first_value(self, graph: ExpressionGraph, node: int) -> int:
        operation, data = graph.operations[node], graph.data[node]
        values = [self.value[argument] for argument in graph.arguments[node]]
        if operation in (op.SUM, op.TOTAL, op.CONSTANT):
            weighted = (self.pool[at] * value for at, value in enumerate(values, data + 1))
            return wrap(self.pool[data] + sum(weighted))
        if operation > op.WIDE_CLASHES:
            return int(self.evaluate(node))
        if operation == op.CLASHES:
            for value in values:
                self.value[self._count_of(node, value)] += 1
        return sum(count * (count - 1) // 2 for count in Counter(values).values())

    @inline
    def cost(self) -> int:
        """What the search lowers besides the violation."""
        return self.value[self.objective] if self.ceiling < 0 else 0

    def lower_ceiling(self) -> None:
        """Between moves, put the ceiling just under the objective, so that only a better value meets it."""
        if self.ceiling >= 0:
            self.assign(self.ceiling, self.value[self.objective] - 1)
            self.propagate()
            self.commit()

    def assign(self, node: int, new: int) -> None:
        old = self.value[node]
        if old == new:
            return
        self._write(node, new)
        if self.weight[node]:
            self.violation += self.weight[node] * (new - old)
        for edge in range(self.users.start[node], self.users.start[node + 1], 2):
            user = self.users.items[edge]
            operation = self.operation[user]
            if operation <= op.TOTAL:
                self.pending[user] = wrap(self.pending[user] + self.users.items[edge + 1] * (new - old))
            elif operation == op.CLASHES:
                left = self._count_of(user, old)
                joined = self._count_of(user, new)
                self.pending[user] += self.value[joined] - self.value[left] + 1
                self._write(left, self.value[left] - 1)
                self._write(joined, self.value[joined] + 1)
            elif operation == op.WIDE_CLASHES:
                self.pending[user] += self._holders(user, new) - 1 - self._holders(user, old)
            if self.behind[user] == _IDLE:
                level = self.level[user]
                self.behind[user] = self.waiting[level]
                self.waiting[level] = user
                self.highest = max(self.highest, level)

    def propagate(self) -> None:
        level = 1
        while level <= self.highest:
            node = self.waiting[level]
            if node == _END:
                level += 1
                continue
            self.waiting[level] = self.behind[node]
            self.behind[node] = _IDLE
            if self.operation[node] > op.WIDE_CLASHES:
                self.assign(node, self.evaluate(node))
            else:
                self.assign(node, wrap(self.value[node] + self.pending[node]))
                self.pending[node] = 0
        self.highest = 0

    def commit(self) -> None:
        for at in range(0, self.trailed, 2):
            self._update_broken(self.trail[at])
        self.trailed = 0
        self.committed = self.violation

    def undo(self) -> None:
        for at in range(self.trailed - 2, -1, -2):
            self.value[self.trail[at]] = self.trail[at + 1]
        self.trailed = 0
        self.violation = self.committed

    def raise_weight(self, constraint: int) -> None:
        """Between moves, raise a constraint's weight."""
        if self.weight[constraint] < _GREATEST_WEIGHT:
            self.weight[constraint] += 1
            self.violation += self.value[constraint]
            self.committed = self.violation

    def blame(self, node: int, chance: Chance) -> int:
        """A variable that has a part in a node's value, found by a random descent."""
        while self.operation[node] < op.VARIABLE:
            first = self.arguments.start[node]
            size = self.arguments.start[node + 1] - first
            offset = chance.below(size)
            edge = first + offset
            for turn in range(1, size):
                if self._matters(node, edge):
                    break
                edge = first + (offset + turn) % size
            node = self.arguments.items[edge]
        return node if node < self.variables else chance.below(self.variables)

    def _matters(self, node: int, edge: int) -> int:
        operation = self.operation[node]
        if self.operation[self.arguments.items[edge]] == op.CONSTANT:
            return 0
        if operation == op.TOTAL:
            return self.read(edge) > 0
        if operation == op.CLASHES:
            return self.value[self._count_of(node, self.read(edge))] > 1
        if operation == op.IF or operation == op.ELEMENT:
            return edge == self.arguments.start[node] or edge == self.chosen(node)
        return 1

    @inline
    def _write(self, at: int, value: int) -> None:
        self.trail[self.trailed] = at
        self.trail[self.trailed + 1] = self.value[at]
        self.trailed += 2
        self.value[at] = value

    @inline
    def _count_of(self, node: int, value: int) -> int:
        data = self.data[node]
        return self.nodes + self.pool[data + 1] + (value - self.pool[data])

    def _holders(self, node: int, value: int) -> int:
        count = 0
        for edge in range(self.arguments.start[node], self.arguments.start[node + 1]):
            count += self.read(edge) == value
        return count

    @inline
    def _update_broken(self, node: int) -> None:
        """Keep a constraint in `broken` exactly if it is violated."""
        if not self.weight[node]:
            return
        if self.value[node] and not self.place[node]:
            self.broken[self.broken_count] = node
            self.broken_count += 1
            self.place[node] = self.broken_count
        elif self.place[node] and not self.value[node]:
            self.broken_count -= 1
            last = self.broken[self.broken_count]
            self.broken[self.place[node] - 1] = last
            self.place[last] = self.place[node]
            self.place[node] = 0
