"""A circuit or a path, read as one cycle in which a variable of its own chooses each node's successor."""

from collections.abc import Callable
from typing import NamedTuple

from srch.problem.expr import Circuit, Expr, Path, Var
from srch.problem.rewrite import columns

_LONGEST_LISTED = 1 << 16


class Exits(NamedTuple):
    """The ways out of one node."""

    var: Var | None  # None if the successor is constant; its value is then taken to be 0
    heads: dict[int, int]  # for each value that leads to another node, that node


def as_cycle(condition: Expr, check: Callable[[], None]) -> list[Exits] | None:
    """A path gains one more node, which follows the last and leads to the first."""
    if not isinstance(condition, Circuit | Path):
        return None
    is_path = isinstance(condition, Path)
    successors = [*condition.args[1:], condition.args[0]] if is_path else condition.args
    chosen = [successor.sole for successor in successors if successor.lo < successor.hi]
    if len(set(chosen)) < len(chosen) or not all(v and v.domain.size <= _LONGEST_LISTED for v in chosen):
        return None
    size = len(successors) - is_path
    cycle = []
    for tail, successor in enumerate(successors):
        check()
        values = list(successor.sole.domain) if successor.sole else [0]
        heads = {
            value: size if head == tail else head
            for value, head in zip(values, columns([successor], values)[0], strict=True)
            if 0 <= head < size and (is_path or head != tail)
        }
        cycle.append(Exits(successor.sole, heads))
    return cycle
