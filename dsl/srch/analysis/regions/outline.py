"""Refutes a condition from the top of its tree: each deeper subtree is an unknown within its bounds.

So `max(span, end) - span` is never negative, however many variables `span` and `end` read.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

from srch.analysis.effort import NODE, Effort
from srch.analysis.regions.linear import MOST_UNKNOWNS, is_unknown, linearly_at_most_zero
from srch.analysis.regions.region import Region
from srch.problem import build
from srch.problem.expr import And, Const, Element, Expr, Max, Min, Var
from srch.problem.rewrite import substitute
from srch.system.paths import threshold

_DEEPEST = 8
_MOST_PARTS = 4
_EFFORT = 30_000


def never_holds(condition: Expr, effort: Effort) -> bool:
    """True only if the condition cannot hold. Of a conjunction, only the last few parts are looked at."""
    parts = condition.args if isinstance(condition, And) else (condition,)
    for count in range(1, min(len(parts), _MOST_PARTS) + 1):
        with effort.share(_EFFORT) as share:
            if _clash(parts[-count:], share):
                return True
    return False


def _clash(conditions: Sequence[Expr], effort: Effort) -> bool:
    for edge in _edges(conditions):
        effort.spend(NODE * (len(edge) ** 2 + len(conditions)) + sum(len(node.args) for node in edge))
        unknowns = {node: Var(-1, "", build.values_of(node)) for node in edge}
        order = [build.at_most(unknowns[a], unknowns[b]) for a, b in permutations(edge, 2) if _is_below(a, b)]
        if linearly_at_most_zero(Region(effort), build.all_of([*substitute(conditions, unknowns), *order])):
            return True
    return False


def _edges(roots: Sequence[Expr]) -> Iterator[list[Expr]]:
    """Ever deeper cuts through the trees: few nodes, one of which lies on every path to a variable."""
    edge, opened = list(dict.fromkeys(roots)), set[Expr]()
    for _ in range(_DEEPEST):
        before = edge
        for node in before:
            if not is_unknown(node):
                parts = dict.fromkeys([*edge, *node.args])
                deeper = [each for each in parts if each is not node and each not in opened]
                deeper = [each for each in deeper if not isinstance(each, Const)]
                if len(deeper) <= threshold(MOST_UNKNOWNS, large=2):
                    edge = deeper
                    opened.add(node)
        if edge is before:
            return
        yield edge


def _is_below(a: Expr, b: Expr) -> bool:
    """True only if `a <= b` follows from what the two choose among."""
    choices_a, choices_b = _choices(a), _choices(b)
    if isinstance(a, Min) and isinstance(b, Max):
        return not choices_a.isdisjoint(choices_b)
    if isinstance(b, Max):
        return a in choices_b or choices_a <= choices_b
    return isinstance(a, Min) and (b in choices_a or choices_b <= choices_a)


def _choices(node: Expr) -> set[Expr]:
    """The node always equals one of these."""
    if isinstance(node, Max | Min):
        return set(node.args)
    return set(node.args[1:]) if isinstance(node, Element) else {node}
