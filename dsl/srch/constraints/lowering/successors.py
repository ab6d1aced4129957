"""A circuit or a path, read as one cycle. Each solver's form of a tour starts from this reading."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from srch.problem.domain import Domain
from srch.problem.expr import Circuit, Expr, Path, Var
from srch.problem.rewrite import results_by_value

_LONGEST_LISTED = 1 << 16


class ClosedTour:
    """A path gains one more node, which follows its last node and leads to its first."""

    def __init__(self, tour: Circuit | Path) -> None:
        self.is_path = isinstance(tour, Path)
        self.successors = (*tour.args[1:], tour.args[0]) if self.is_path else tour.args
        self.nodes = Domain.between(0, len(self.successors) - self.is_path - 1)  # those of the model

    def heads(self, tail: int, values: Mapping[int, int]) -> dict[int, int]:
        """Of the choices that give a node's successor these values, those that are arcs, and their heads."""
        extra = self.nodes.size
        return {
            choice: extra if value == tail else value
            for choice, value in values.items()
            if 0 <= value < extra and (self.is_path or value != tail)
        }


class Exits(NamedTuple):
    """The ways out of one node."""

    var: Var | None  # None if the successor is constant; its value is then taken to be 0
    heads: dict[int, int]  # for each value that leads to another node, that node


def exits_of(condition: Expr, check: Callable[[], None]) -> list[Exits] | None:
    """Each node's exits, if the condition is a tour in which no two nodes are steered by one variable."""
    if not isinstance(condition, Circuit | Path):
        return None
    tour = ClosedTour(condition)
    chosen = [successor.sole for successor in tour.successors if successor.lo < successor.hi]
    if len(set(chosen)) < len(chosen) or not all(v and v.domain.size <= _LONGEST_LISTED for v in chosen):
        return None
    exits = []
    for tail, successor in enumerate(tour.successors):
        check()
        values = results_by_value(successor, successor.sole.domain if successor.sole else [0])
        exits.append(Exits(successor.sole, tour.heads(tail, values)))
    return exits
