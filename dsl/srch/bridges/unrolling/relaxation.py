"""The values that each variable can have after each number of steps, judged one variable at a time."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from srch.bridges.unrolling.system import Move, TransitionSystem
from srch.problem import build
from srch.problem.domain import Domain
from srch.problem.evaluator import Program
from srch.problem.expr import Element, Expr, If, Sum, Var, as_fact, postorder, variables_of
from srch.problem.rewrite import rebuild
from srch.system.paths import threshold

Box = tuple[Domain, ...]  # the values of each variable; it holds every state meant, and others

_MOST_COMBINATIONS = 1024  # of values that are tried one by one


class Layer(NamedTuple):
    moves: list[Move]  # those that may apply
    after: Box


def union(a: Box, b: Box) -> Box:
    return tuple(x if x == y else x | y for x, y in zip(a, b, strict=True))


class ReachableValues:
    """A box of None holds no state."""

    def __init__(self, system: TransitionSystem, check: Callable[[], None]) -> None:
        self.system = system
        self.check = check
        self._layers: dict[Box, Layer | None] = {}
        self._scopes: dict[Expr, list[Var]] = {}
        self._supports: dict[tuple[Expr, Box], Box | None] = {}
        self._images: dict[tuple[Expr, Box], Domain] = {}
        problem = system.problem
        declared = tuple(
            var.domain if first is None else Domain.between(first, first)
            for var, first in zip(problem.variables, problem.first, strict=True)
        )
        self.first = self.narrow(declared, system.start + system.valid)

    def earliest(self, most: int) -> int | None:
        """No path reaches a target in fewer steps. It is at most `most + 1`, or None if no path ever does."""
        box, seen = self.first, set()
        for steps in range(most + 1):
            if box is None or box in seen:
                return None
            if self.narrow(box, self.system.target) is not None:
                return steps
            seen.add(box)
            layer = self.layer(box)
            box = layer.after if layer else None
        return most + 1

    def layer(self, box: Box) -> Layer | None:
        """One step on from the states of a box; None if no step applies."""
        if box not in self._layers:
            live = self.narrow(box, self.system.live)
            self._layers[box] = None if live is None else self._layer(live)
        return self._layers[box]

    def _layer(self, box: Box) -> Layer | None:
        moves, reached = [], None
        for move in self.system.moves:
            self.check()
            if (after := self._after(box, move)) is not None:
                moves.append(move)
                reached = after if reached is None else union(reached, after)
        return None if reached is None else Layer(moves, reached)

    def _after(self, box: Box, move: Move) -> Box | None:
        before = self.narrow(box, move.guard)
        if before is None:
            return None
        after, values = list(before), self._values(list(move.after.values()), before)
        for var, value in move.after.items():
            after[var.index] = values[value] & var.domain
        return self.narrow(tuple(after), self.system.valid) if all(after) else None

    def narrow(self, box: Box, conditions: Sequence[Expr]) -> Box | None:
        """A box around the states of `box` that meet the conditions."""
        domains = list(box)
        for condition in conditions:
            if condition not in self._scopes:
                self._scopes[condition] = variables_of([condition])
            scope = self._scopes[condition]
            key = condition, tuple(domains[var.index] for var in scope)
            if key not in self._supports:
                self._supports[key] = self._supported(condition, scope, domains)
            if (supported := self._supports[key]) is None:
                return None
            for var, domain in zip(scope, supported, strict=True):
                domains[var.index] = domain
        return tuple(domains)

    def _supported(self, condition: Expr, scope: list[Var], box: Sequence[Domain]) -> Box | None:
        self.check()
        domains = tuple(box[var.index] for var in scope)
        if fact := as_fact(condition):
            return (kept,) if (kept := domains[0] & fact[1]) else None
        if not _are_few(domains):
            return domains if 1 in self._values([condition], box)[condition] else None
        test, state, rows = Program([condition]), [0] * len(box), []
        for row in product(*domains):
            for var, value in zip(scope, row, strict=True):
                state[var.index] = value
            if test(state)[0]:
                rows.append(row)
        return tuple(map(Domain.of, zip(*rows, strict=True))) if rows else None

    def _values(self, roots: Sequence[Expr], box: Sequence[Domain]) -> dict[Expr, Domain]:
        """For each node under `roots`, a set that holds all its values in the box."""
        values: dict[Expr, Domain] = {}
        for node in postorder(roots):
            if isinstance(node, Var):
                values[node] = box[node.index]
                continue
            key = node, tuple(values[arg] for arg in node.args)
            if key not in self._images:
                self._images[key] = _image(*key)
            values[node] = self._images[key]
        return values


def _image(node: Expr, args: Box) -> Domain:
    if isinstance(node, If | Element):
        chosen = [args[2 - at if isinstance(node, If) else 1 + at] for at in args[0]]
        return Domain.joining(interval for domain in chosen for interval in domain.intervals)
    if _are_few(args):
        return Domain.of(node.apply(*row) for row in product(*args))
    if isinstance(node, Sum) and node.weights == (1,):
        return args[0].shifted(node.offset)
    stand_ins = [build.const(each.lo) if each.size == 1 else Var(-1, "", each) for each in args]
    return build.values_of(rebuild(node, stand_ins)) & build.values_of(node)


def _are_few(domains: Box) -> bool:
    return math.prod(domain.size for domain in domains) <= threshold(_MOST_COMBINATIONS, large=2)
