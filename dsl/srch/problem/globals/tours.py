"""`circuit` and `path`: following each node's successor visits every node once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Global, Var
from srch.problem.globals.distinct import all_different
from srch.problem.rewrite import results_by_value

_LONGEST_LISTED = 1 << 16


def circuit(successors: Sequence[Expr]) -> Expr:
    if len(successors) <= 1:
        return build.all_of(build.equal(successor, build.ZERO) for successor in successors)
    return build.global_condition(Circuit, successors)


def path(first: Expr, successors: Sequence[Expr]) -> Expr:
    return build.global_condition(HamiltonianPath, (first, *successors)) if successors else build.FALSE


class Exits(NamedTuple):
    """The ways out of one node."""

    var: Var | None  # that chooses among them; None if the successor is constant, and then its value is 0
    heads: dict[int, int]  # for each value of `var` that leads to another node, that node


class Tour(Global):
    """A circuit or a path. Its nodes are numbered from 0, and it is false if a value is no node.

    Solvers read either as one cycle. A path is closed by an extra node, which has the next number: it follows
    the path's last node and leads to its first.
    """

    __slots__ = ()
    is_path: ClassVar[bool]

    @property
    def first(self) -> Expr | None:
        """The node at which a path starts."""
        return self.args[0] if self.is_path else None

    @property
    def successors(self) -> Sequence[Expr]:
        return self.args[self.is_path :]

    @property
    def nodes(self) -> Domain:
        return Domain.between(0, len(self.args) - self.is_path - 1)

    @property
    def cycle(self) -> Sequence[Expr]:
        """The successors of the nodes, and then that of a path's extra node."""
        return (*self.successors, *self.args[: self.is_path])

    def heads(self, tail: int, values: Mapping[int, int]) -> dict[int, int]:
        """Where each choice leads in the cycle, given the value that it gives to the successor of `tail`.

        A choice that can be no part of a tour is left out.
        """
        extra, is_path = self.nodes.size, self.is_path
        return {
            choice: extra if value == tail else value
            for choice, value in values.items()
            if 0 <= value < extra and (is_path or value != tail)
        }

    def exits(self, check: Callable[[], None]) -> list[Exits] | None:
        """The exits of each node of the cycle, if each successor is constant or has a variable of its own."""
        values = successor_values(self.cycle, check)
        return values and [Exits(var, self.heads(tail, own)) for tail, (var, own) in enumerate(values)]

    def _all_are_nodes(self) -> list[Expr]:
        return [build.member(arg, self.nodes) for arg in self.args]

    def _walk(self) -> list[Expr]:
        """The first argument, and the nodes that follow from there: as many in all as there are arguments."""
        walk, successors = [self.args[0]], self.successors
        while len(walk) < len(self.args):
            walk.append(build.element(walk[-1], successors))
        return walk


class Circuit(Tour):
    """Argument i is the node after node i, and one cycle joins them all."""

    __slots__ = ()
    is_path = False

    def apply(self, *values: int) -> int:
        visited = _follow(values, 0)
        return 1 if len(visited) == len(values) and values[visited[-1]] == 0 else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return circuit(args)

    def decomposed(self) -> Expr:
        # The walk from node 0 first returns there after as many steps as there are nodes.
        *passed, last = self._walk()
        away = [build.unequal(at, build.ZERO) for at in passed]
        return build.all_of([*self._all_are_nodes(), *away, build.equal(last, build.ZERO)])

    def implied(self) -> Iterator[Expr]:
        yield all_different(self.args)
        for node, successor in enumerate(self.args):
            yield build.member(successor, Domain.between(node, node).complement(0, len(self.args) - 1))


class HamiltonianPath(Tour):
    """Arguments: the first node, then each node's successor. The last node visited points to itself."""

    __slots__ = ()
    is_path = True

    def apply(self, *values: int) -> int:
        successors = values[1:]
        visited = _follow(successors, values[0])
        return 1 if len(visited) == len(successors) and successors[visited[-1]] == visited[-1] else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return path(args[0], args[1:])

    def decomposed(self) -> Expr:
        # The walk stands still on its last step and not before. A walk that runs into a cycle never does.
        walk = self._walk()
        moved = [build.unequal(walk[-3], walk[-2])] if len(walk) > 2 else []
        return build.all_of([*self._all_are_nodes(), *moved, build.equal(walk[-2], walk[-1])])

    def implied(self) -> Iterator[Expr]:
        yield from self._all_are_nodes()


def successor_values(successors: Sequence[Expr], check: Callable[[], None]) -> list[Exits] | None:
    """What each comes to for each value of its variable, if each is constant or has a variable of its own."""
    chosen = [successor.sole for successor in successors if successor.lo < successor.hi]
    if len(set(chosen)) < len(chosen) or not all(v and v.domain.size <= _LONGEST_LISTED for v in chosen):
        return None
    found = []
    for each in successors:
        check()
        found.append(Exits(each.sole, results_by_value(each, each.sole.domain if each.sole else [0])))
    return found


def strands_a_node(exits: Sequence[Mapping[int, int]]) -> bool:
    """Whether some node has no way out, or no way in, given the `heads` of each."""
    return not all(exits) or len({head for heads in exits for head in heads.values()}) < len(exits)


def _follow(successors: Sequence[int], node: int) -> list[int]:
    visited: dict[int, None] = {}
    while 0 <= node < len(successors) and node not in visited:
        visited[node] = None
        node = successors[node]
    return list(visited)
