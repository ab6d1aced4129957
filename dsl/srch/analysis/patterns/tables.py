"""A pattern's table of distances: from memory, from the cache folder, or built afresh."""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import accumulate, product, zip_longest
from operator import mul

from srch.analysis.effort import Effort
from srch.analysis.patterns.factors import FactoredSystem, Moves
from srch.analysis.patterns.regression import PAYS_BITS, Regression, Saturation, Space
from srch.analysis.patterns.selection import Pattern
from srch.native import U8, U16, Array, zeros
from srch.system import cache
from srch.system.budget import Budget
from srch.system.paths import threshold

_FORMAT = 1  # raise it whenever the same key would give another table
_USUAL_UNITS = 100  # the most units in a step of median cost
_DEAREST = 4096  # units
_LARGEST_UNIT = 1 << 32
_MOST_SHIFTS = 1 << 21
_REMEMBERED_BYTES = 64 << 20
_SMALLEST_THREADED = 1 << 18  # abstract states

Step = tuple[Moves | None, ...]  # what some labels do to each factor of a pattern

_remembered: dict[bytes, Array] = {}  # the least recently used first
_lock = threading.Lock()


class DistanceTables:
    """Distances are counted in `unit`s of cost, with each step's cost rounded down."""

    def __init__(self, system: FactoredSystem, budget: Budget, threads: int) -> None:
        self.system = system
        self.budget = budget
        self.threads = threads
        costs = sorted(label.cost for label in system.labels if label.cost) or [1]
        self.unit = min(max(math.gcd(*costs), costs[len(costs) // 2] // _USUAL_UNITS), _LARGEST_UNIT)
        self._costs = [min(label.cost // self.unit, _DEAREST) for label in system.labels]
        self._regression = Regression(budget)

    def get(self, patterns: Sequence[Pattern]) -> list[Array]:
        """Raises GaveUp if a pattern has too many rules."""
        if any(pattern.inherits for pattern in patterns):
            return list(self._in_turn(patterns))
        spaces = [self._space(pattern, [0] * len(self._costs))[0] for pattern in patterns]
        smallest = threshold(_SMALLEST_THREADED, split=0)
        if self.threads == 1 or sum(math.prod(space.sizes) >= smallest for space in spaces) < 2:
            return [_table(space, self._regression) for space in spaces]
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(lambda space: _table(space, Regression(self.budget)), spaces))

    def _in_turn(self, patterns: Sequence[Pattern]) -> Iterator[Array]:
        """Each table under the costs that remain of the one before, if it inherits them."""
        saturation, nothing = Saturation(self.budget), [0] * len(self._costs)
        left = nothing
        for pattern, following in zip_longest(patterns, patterns[1:]):
            space, steps = self._space(pattern, left)
            yield (table := _table(space, self._regression))
            if not following or not following.inherits:
                left = nothing
                continue
            needed: dict[Step, int] = {}
            for step, cost in zip(steps, saturation.costs_for(space, table), strict=True):
                needed[step] = max(cost, needed.get(step, 0))
            left = [
                offered - needed.get(tuple(map(label.moves.get, pattern.factors)), 0)
                for label, offered in zip(self.system.labels, self._offered(pattern, left), strict=True)
            ]

    def _offered(self, pattern: Pattern, left: list[int]) -> list[int]:
        """What each label costs in a pattern, unless it moves a payer."""
        return [cost if at in pattern.paid else left[at] for at, cost in enumerate(self._costs)]

    def _space(self, pattern: Pattern, left: list[int]) -> tuple[Space, list[Step]]:
        """The pattern's space, and the step that each of its rules undoes."""
        sizes = [self.system.factors[at].size for at in pattern.factors]
        strides = list(accumulate(sizes[:-1], mul, initial=1))
        firsts = list(accumulate(sizes, initial=0))
        slots = firsts.pop()
        stays = [tuple((at, at) for at in range(size)) for size in sizes]
        effort = Effort(_MOST_SHIFTS, self.budget.check)
        applicable = [0] * slots
        shifts: list[int] = []
        costs: list[int] = []
        undone = []
        for steps, prices in self._steps(pattern, left).items():
            for rule in product(
                *(_inverses(moves or stay) for moves, stay in zip(steps, stays, strict=True))
            ):
                effort.spend(slots)
                row, bit = [0] * slots, 1 << len(costs) // 2
                for factor, first, stride, inverse in zip(
                    pattern.factors, firsts, strides, rule, strict=True
                ):
                    pays = factor in pattern.payers
                    for after, before in inverse.items():
                        applicable[first + after] |= bit
                        if before != after:
                            row[first + after] = ((before - after) * stride << PAYS_BITS) + pays
                shifts += row
                costs += prices
                undone.append(steps)
        goals = [
            [position * stride for position in self.system.goals[at]]
            for at, stride in zip(pattern.factors, strides, strict=True)
        ]
        folded = math.prod(sizes[: pattern.hidden])
        return Space(sizes, goals, len(undone), applicable, shifts, costs, folded), undone

    def _steps(self, pattern: Pattern, left: list[int]) -> dict[Step, tuple[int, int]]:
        """The distinct steps within a pattern, and their least costs if no payer moves and if one does."""
        steps: dict[Step, tuple[int, int]] = {}
        for label, cost, offered in zip(
            self.system.labels, self._costs, self._offered(pattern, left), strict=True
        ):
            step = tuple(map(label.moves.get, pattern.factors))
            if any(before != after for moves in step for before, after in moves or ()):
                idle, moving = steps.get(step, (_DEAREST, _DEAREST))
                steps[step] = min(idle, offered), min(moving, cost)
        return steps


def _inverses(moves: Moves) -> list[dict[int, int]]:
    """Functions from the position after to the position before, which together undo every move."""
    inverses: list[dict[int, int]] = []
    ways: dict[int, int] = {}
    for before, after in moves:
        way = ways[after] = ways.get(after, -1) + 1
        if way == len(inverses):
            inverses.append({})
        inverses[way][after] = before
    return inverses


def _table(space: Space, regression: Regression) -> Array:
    """The key is all that the builder reads, so it holds neither names nor the start, and is never stale."""
    described = space._replace(applicable=[]), [*map(hex, space.applicable)]
    key = sha256(repr((_FORMAT, sys.byteorder, described)).encode()).digest()
    with _lock:
        table = _remembered.pop(key, None)
    if table is None:
        states = math.prod(space.sizes)
        table = _stored(key, states // space.folded, regression.budget)
        if table is None:
            table = regression.table(space, states)
            cache.store("pattern", key, table.cast(U8))
    with _lock:
        _remembered[key] = table
        most = threshold(_REMEMBERED_BYTES, forgetful=0)
        while sum(kept.nbytes + 4096 for kept in _remembered.values()) > most:
            del _remembered[next(iter(_remembered))]
    return table


def _stored(key: bytes, entries: int, budget: Budget) -> Array | None:
    budget.reserve(4 * entries)
    data = cache.load("pattern", key)
    if data is None or len(data) not in (entries, 2 * entries):
        return None
    table = zeros(U8 if len(data) == entries else U16, entries)
    table.cast(U8)[:] = data
    return table
