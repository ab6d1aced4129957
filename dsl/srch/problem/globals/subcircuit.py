"""`subcircuit`: the nodes that do not point to themselves form one cycle, or there are none."""

from collections.abc import Iterable, Iterator, Sequence

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Global
from srch.problem.globals.connection import connected
from srch.problem.globals.distinct import all_different
from srch.problem.rewrite import results_by_value


def subcircuit(successors: Sequence[Expr]) -> Expr:
    if len(successors) <= 1:
        return build.all_of(build.equal(successor, build.ZERO) for successor in successors)
    return build.global_condition(Subcircuit, successors)


class Subcircuit(Global):
    """Argument i is the node after node i. It is false if a value is no node."""

    __slots__ = ()

    @property
    def nodes(self) -> Domain:
        return Domain.between(0, len(self.args) - 1)

    def apply(self, *values: int) -> int:
        left = {node: after for node, after in enumerate(values) if after != node}
        node = start = next(iter(left), 0)
        while node in left:
            node = left.pop(node)
        return 1 if node == start and not left else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return subcircuit(args)

    def decomposed(self) -> Expr:
        # A permutation is a set of cycles, and only one of them is connected.
        moves = [build.unequal(after, build.const(node)) for node, after in enumerate(self.args)]
        arcs = {
            (node, head): build.between(after, head, head)
            for node, after in enumerate(self.args)
            for head in self._heads(after)
        }
        return build.all_of([*self.implied(), connected(moves, arcs)])

    def implied(self) -> Iterator[Expr]:
        yield from (build.member(after, self.nodes) for after in self.args)
        yield all_different(self.args)

    def _heads(self, after: Expr) -> Iterable[int]:
        """The nodes that a successor could be."""
        if after.sole and after.sole.domain.size <= len(self.args):
            return Domain.of(results_by_value(after, after.sole.domain).values()) & self.nodes
        return build.values_of(after) & self.nodes
