"""What local search knows of `circuit` and `path`: their violation, and moves that keep a tour whole."""

from collections.abc import Callable, Container

from srch.constraints.local.assignment import ScoredAssignment
from srch.constraints.local.graph import ExpressionGraph
from srch.constraints.local.groups import VariableGroup
from srch.constraints.local.operations import Operations
from srch.native import inline
from srch.native.chance import Chance
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var
from srch.problem.globals.tours import Tour

# The data of a tour's violation
_IS_PATH = 0
_WALKS = 1  # how many have been made
_VISITED = 2  # for each node, the number of the last walk that reached it


def violation(graph: ExpressionGraph, tour: Tour) -> int:
    return graph.measured(_missed_nodes, tour.args, [tour.is_path, 0, *(0 for _ in tour.nodes)])


def _missed_nodes(nodes: Operations, first: int, stop: int, data: int) -> int:
    """The nodes that the walk along the successors misses, plus 1 if it does not end as it should."""
    pool = nodes.pool
    is_path = pool[data + _IS_PATH]
    walk = pool[data + _WALKS] = pool[data + _WALKS] + 1
    size = missed = stop - first - is_path
    last = 0
    at = nodes.read(first) if is_path else 0
    while at >= 0 and at < size and pool[data + _VISITED + at] != walk:
        pool[data + _VISITED + at] = walk
        missed -= 1
        last = at
        at = nodes.read(first + is_path + at)
    return missed + (at != (last if is_path else 0))


def as_group(tour: Tour, taken: Container[Expr], check: Callable[[], None]) -> VariableGroup | None:
    """A cycle whose members are the nodes' successors, if each has its own variable and none is `taken`."""
    cycle = tour.exits(check)
    if cycle is None or any(
        var in taken or not heads or len(set(heads.values())) < len(heads) for var, heads in cycle
    ):
        return None
    group = VariableGroup([], {}, [], [list(heads.values()) for _, heads in cycle])
    for tail, (var, heads) in enumerate(cycle):
        check()
        member = Var(-1, "next", Domain.between(tail, tail).complement(0, len(cycle) - 1))
        group.members.append(member)
        group.conditions.append(build.member(member, Domain.of(heads.values())))
        if var:
            values = build.table({head: value for value, head in heads.items()}, min(heads))
            group.replacements[var] = build.lookup(values, [member])
    return group


class TourMoves:
    """In restricted Python. The successor of a tour's node `n` is variable `base + n`."""

    def __init__(self, current: ScoredAssignment, chance: Chance) -> None:
        self.current = current
        self.chance = chance

    @inline
    def _after(self, base: int, node: int) -> int:
        return self.current.value[base + node]

    def join(self, base: int, size: int, a: int, b: int) -> None:
        """Make `a` and `b` neighbours, by one of the moves at random."""
        a_next = self._after(base, a)
        if a_next == b:
            return
        before_b = a_next
        between = 1
        while self._after(base, before_b) != b:
            before_b = self._after(base, before_b)
            between += 1
        kind = self.chance.below(8)
        if kind < 4:
            # Reversing either side gives the same tour but for its direction, so the shorter is usual.
            if kind == 0 or 2 * between < size:
                self._two_opt(base, a, b)
            else:
                self._two_opt(base, b, a)
        elif kind < 7 or between == 1:
            longest = size - between - 1
            self._or_opt(base, a, before_b, 1 + self.chance.below(longest if kind == 4 else min(3, longest)))
        else:
            self._swap(base, a, before_b)

    def _two_opt(self, base: int, a: int, b: int) -> None:
        """Reverse the stretch that starts after `a` and ends with `b`."""
        node = self._after(base, a)
        successor = self._after(base, b)
        while successor != b:
            following = self._after(base, node)
            self.current.assign(base + node, successor)
            successor = node
            node = following
        self.current.assign(base + a, b)

    def _or_opt(self, base: int, a: int, before: int, length: int) -> None:
        """Move the `length` nodes that follow `before` to follow `a`."""
        first = self._after(base, before)
        last = first
        for _ in range(1, length):
            last = self._after(base, last)
        self.current.assign(base + before, self._after(base, last))
        self.current.assign(base + last, self._after(base, a))
        self.current.assign(base + a, first)

    def _swap(self, base: int, a: int, b: int) -> None:
        """Exchange the nodes after `a` and `b`, which are not neighbours."""
        x = self._after(base, a)
        y = self._after(base, b)
        x_next = self._after(base, x)
        self.current.assign(base + x, self._after(base, y))
        self.current.assign(base + y, x_next)
        self.current.assign(base + a, y)
        self.current.assign(base + b, x)
