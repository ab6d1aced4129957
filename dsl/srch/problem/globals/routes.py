"""`routes`: each stop lies on one route, which ends at the depot."""

from collections.abc import Callable, Iterator, Sequence

from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.expr import Expr, Global
from srch.problem.globals.distinct import all_different
from srch.problem.globals.tours import Exits, successor_values
from srch.problem.rewrite import tabulate

DEPOT = 0


def routes(successors: Sequence[Expr]) -> Expr:
    if len(successors) <= 1:
        return build.all_of(map(_is_depot, successors))
    return build.global_condition(Routes, successors)


class Routes(Global):
    """The depot is node 0 and the stops are numbered from 1. The arguments are the stops' successors.

    No two stops have the same stop as their successor, and from each the successors lead to the depot.
    """

    __slots__ = ()

    def exits(self, check: Callable[[], None]) -> list[Exits] | None:
        """Those of each node, as a tour gives them. No variable chooses the depot's, so it has none."""
        values = successor_values(self.args, check)
        return values and [
            Exits(None, {}),
            *(
                Exits(
                    var, {at: head for at, head in heads.items() if 0 <= head <= len(values) and head != stop}
                )
                for stop, (var, heads) in enumerate(values, 1)
            ),
        ]

    def apply(self, *values: int) -> int:
        before = {after: stop for stop, after in enumerate(values, 1)}
        # Walk each route backwards from its last stop. That misses a stop whose successor another has too.
        reached = [stop for stop, after in enumerate(values, 1) if after == DEPOT]
        for stop in reached:
            if stop in before:
                reached.append(before[stop])
        return 1 if len(reached) == len(values) else 0

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        return routes(args)

    def decomposed(self) -> Expr:
        # Each round doubles the number of steps taken from every stop. A walk stays at the depot.
        ahead: Sequence[Expr] = self.args
        for _ in range((len(ahead) - 1).bit_length()):
            ahead = [build.element(node, [build.const(DEPOT), *ahead]) for node in ahead]
        return build.all_of([*self.implied(), *map(_is_depot, ahead)])

    def encoded(self, helper: Callable[[Domain], Expr]) -> Expr:
        steps_left = [helper(Domain.between(1, len(self.args))) for _ in self.args]
        onward = [build.shift(build.element(after, [build.ZERO, *steps_left]), 1) for after in self.args]
        return build.all_of([*self.implied(), *map(build.equal, steps_left, onward)])

    def implied(self) -> Iterator[Expr]:
        stops = list(enumerate(self.args, 1))
        for stop, after in stops:
            yield build.member(after, Domain.between(stop, stop).complement(DEPOT, len(stops)))
        # Many stops may lead to the depot, so each has a number of its own for that.
        apart = [build.if_else(_is_depot(after), build.const(-stop), after) for stop, after in stops]
        yield all_different(tabulate(apart))


def _is_depot(node: Expr) -> Expr:
    return build.between(node, DEPOT, DEPOT)
