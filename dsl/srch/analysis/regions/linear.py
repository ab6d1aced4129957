"""Bounds over wide ranges without listing them: split `abs`, `min`, `max` and comparisons into linear pieces.

Whatever is not piecewise linear, a table look-up for one, counts as an unknown integer within its bounds.
"""

import math
from collections.abc import Iterator
from typing import TypeAlias

from srch.analysis.effort import NODE
from srch.analysis.regions.region import Region
from srch.problem import expr as ir
from srch.problem.expr import Expr, Var, postorder

Form: TypeAlias = tuple[int, ...]  # a weight for each unknown, then a constant
System: TypeAlias = dict[Form, int]  # says that each weights . unknowns + constant <= 0

_PIECEWISE = (ir.Sum, ir.Abs, ir.Min, ir.Max, ir.If, ir.AtMost, ir.Equal, ir.Not, ir.And, ir.Or, ir.Const)
MOST_UNKNOWNS = 8
_MOST_NODES = 120


def is_unknown(node: Expr) -> bool:
    return len(node.domain.intervals) > 2 if isinstance(node, ir.In) else not isinstance(node, _PIECEWISE)


def _unknowns(root: Expr) -> list[Expr]:
    return list(filter(is_unknown, postorder([root], is_unknown)))


def linearly_at_most_zero(region: Region, excess: Expr) -> bool:
    """True only if `excess <= 0` throughout the region."""
    unknowns = _unknowns(excess)
    conditions = [each for each in region.conditions if set(_unknowns(each)) <= set(unknowns)]
    nodes = postorder([*conditions, excess], is_unknown)
    if len(unknowns) > MOST_UNKNOWNS or len(nodes) > _MOST_NODES:
        return False
    return _Pieces(region, unknowns, nodes, {*conditions, excess}).are_empty()


class _Pieces:
    """The search for a linear piece in which every `required` node is at least 1."""

    def __init__(self, region: Region, unknowns: list[Expr], nodes: list[Expr], required: set[Expr]) -> None:
        self.region = region
        self.nodes = nodes
        self.required = required
        self.zero: Form = (0,) * (len(unknowns) + 1)
        self.forms = {node: tuple(int(node is other) for other in [*unknowns, None]) for node in unknowns}

    def are_empty(self) -> bool:
        bounds = []
        for node, form in self.forms.items():
            span = self.region.values(node) if isinstance(node, Var) else node
            bounds += _within(form, span.lo, span.hi)
        system = self._adding({}, bounds)
        return system is None or self._empty_from(0, system)

    def _empty_from(self, at: int, system: System) -> bool:
        if at == len(self.nodes):
            return False
        node = self.nodes[at]
        for form, limits in self._branches(node):
            if node in self.required:
                limits = [*limits, _minus(self.zero, form, 1)]
            if (narrower := self._adding(system, limits)) is not None:
                self.forms[node] = form
                if not self._empty_from(at + 1, narrower):
                    return False
        return True

    def _constant(self, value: int) -> Form:
        return (*self.zero[1:], value)

    def _branches(self, node: Expr) -> Iterator[tuple[Form, list[Form]]]:
        """Each form that a node may take, with the forms that are at most 0 where it does."""
        if is_unknown(node):
            yield self.forms[node], []
            return
        args, zero, one = [self.forms[arg] for arg in node.args], self.zero, self._constant(1)
        match node:
            case ir.Sum():
                places = zip(*args, strict=True)
                *weights, constant = (sum(map(int.__mul__, node.weights, place)) for place in places)
                yield (*weights, constant + node.offset), []
            case ir.Not():
                yield _minus(one, args[0]), []
            case ir.Abs():
                yield args[0], [_minus(zero, args[0])]
                yield _minus(zero, args[0]), [_minus(args[0], zero, 1)]
            case ir.Max() | ir.Or():
                for at, best in enumerate(args):  # of equals, the first is taken
                    yield best, [_minus(other, best, int(k < at)) for k, other in enumerate(args)]
            case ir.Min() | ir.And():
                for at, best in enumerate(args):
                    yield best, [_minus(best, other, int(k < at)) for k, other in enumerate(args)]
            case ir.If():
                yield args[1], [_minus(one, args[0])]
                yield args[2], [args[0]]
            case ir.AtMost():
                yield one, [_minus(args[0], args[1])]
                yield zero, [_minus(args[1], args[0], 1)]
            case ir.Equal():
                yield one, _within(_minus(args[0], args[1]), 0, 0)
                yield zero, [_minus(args[0], args[1], 1)]
                yield zero, [_minus(args[1], args[0], 1)]
            case ir.In():
                outside = node.domain.complement(node.args[0].lo, node.args[0].hi)
                for value, domain in (one, node.domain), (zero, outside):
                    yield from ((value, _within(args[0], lo, hi)) for lo, hi in domain.intervals)
            case _:
                yield self._constant(node.lo), []

    def _adding(self, system: System, limits: list[Form]) -> System | None:
        """The system with more inequalities; None if Fourier-Motzkin elimination finds it unsolvable."""
        self.region.effort.spend(NODE // 4)
        extended = dict(system)
        if not all(_add(extended, limit) for limit in limits):
            return None
        left = extended if extended != system else {}
        for at in range(len(self.zero) - 1) if left else ():
            ups = [(*weights, constant) for weights, constant in left.items() if weights[at] > 0]
            downs = [(*weights, constant) for weights, constant in left.items() if weights[at] < 0]
            self.region.effort.spend(NODE // 2 + 10 * len(ups) * len(downs))
            left = {weights: constant for weights, constant in left.items() if not weights[at]}
            for up in ups:
                for down in downs:
                    pairs = zip(up, down, strict=True)
                    if not _add(left, tuple([a * -down[at] + b * up[at] for a, b in pairs])):
                        return None
        return extended


def _minus(a: Form, b: Form, plus: int = 0) -> Form:
    *weights, constant = map(int.__sub__, a, b)
    return (*weights, constant + plus)


def _within(form: Form, lo: int, hi: int) -> list[Form]:
    return [(*form[:-1], form[-1] - hi), (*(-weight for weight in form[:-1]), lo - form[-1])]


def _add(system: System, limit: Form) -> bool:
    """Add `limit <= 0`, tightened to the integers. Return False if it cannot hold."""
    weights, constant = limit[:-1], limit[-1]
    divisor = math.gcd(*weights)
    if not divisor:
        return constant <= 0
    if divisor > 1:
        weights, constant = tuple(weight // divisor for weight in weights), -(-constant // divisor)
    system[weights] = max(constant, system.get(weights, constant))
    return True
