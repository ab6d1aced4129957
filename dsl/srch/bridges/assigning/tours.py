"""Early tests for `circuit` and `path`: no node is entered twice or never, and no sub-tour is closed."""

from collections.abc import Callable, Iterator

from srch.bridges import NOWHERE
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Var
from srch.problem.globals.tours import Tour
from srch.problem.problem import Effect
from srch.problem.rewrite import columns, tabulate

Declare = Callable[[str, Domain, int], Var]  # makes a state variable, given its first value


def successors(tour: Tour) -> list[Expr]:
    """Each node's successor in a circuit. A path becomes one when its last node leads back to its first."""
    if (first := tour.first) is None:
        return tabulate(tour.successors)
    following = tour.successors
    return tabulate([build.if_else(build.between(to, at, at), first, to) for at, to in enumerate(following)])


def implied(tour: Tour, check: Callable[[], None]) -> Iterator[Expr]:
    """Conditions of small scope that every tour meets."""
    arcs = successors(tour)
    entering: list[list[Expr]] = [[] for _ in arcs]
    for to in arcs:
        check()
        yield build.between(to, 0, len(arcs) - 1)
        for node in _values(to) & Domain.between(0, len(arcs) - 1):
            entering[node].append(build.between(to, node, node))
    yield from map(build.any_of, entering)
    if (first := tour.first) is not None:
        for at, to in enumerate(tour.successors):
            yield build.implies(build.equal(to, first), build.between(to, at, at))


def _values(expr: Expr) -> Domain:
    if expr.sole is None or expr.sole.domain.size > expr.hi - expr.lo + 1024:
        return build.values_of(expr)
    return Domain.of(columns([expr], list(expr.sole.domain))[0])


class Chains:
    """The arcs chosen so far form chains. The state holds, at each end of a chain, its other end."""

    def __init__(self, size: int, declare: Declare) -> None:
        nodes = Domain.between(0, size - 1)
        self.first = tuple(declare("first", nodes, node) for node in nodes)  # of the chain that ends here
        self.last = tuple(declare("last", nodes, node) for node in nodes)  # of the chain that starts here
        self.entered = tuple(declare("entered", Domain.between(0, 1), 0) for _ in nodes)

    def link(self, node: int, to: Expr) -> tuple[list[Expr], list[Effect]]:
        """The tests and effects of an arc that is not the tour's last."""
        to = build.clamp(to, 0, len(self.first) - 1)
        first, last = self.first[node], build.element(to, self.last)
        tests = [build.negation(build.element(to, self.entered)), build.unequal(first, to)]
        writes = (self.last, first, last), (self.first, last, first), (self.entered, to, build.TRUE)
        return tests, [Effect(cells, at, value, build.TRUE, NOWHERE) for cells, at, value in writes]
