"""The neighbourhood of an assignment, in restricted Python. A move only assigns; its caller propagates."""

from collections.abc import Callable
from itertools import pairwise
from typing import Final

from srch.constraints.local.assignment import ScoredAssignment
from srch.constraints.local.forms import FORMS
from srch.constraints.local.graph import ExpressionGraph
from srch.constraints.local.numbers import Rows, excess, laid_out, nearest, packed
from srch.constraints.local.schedule import Scheduler, TaskNodes
from srch.constraints.local.structure import Structure
from srch.constraints.local.tours import TourMoves
from srch.native import inline
from srch.native.chance import Chance
from srch.problem.domain import Domain

FREE = 0
PERMUTED = 1
TOURED = 2

_LONGEST_LISTED = 1024
_FEW = 8  # a variable with no more values than this is never stepped alone


class Moves:
    has_free: Final[bool]

    def __init__(self, structure: Structure, chance: Chance, check: Callable[[], None]) -> None:
        self.chance = chance
        self.has_free = bool(structure.free)
        self._describe(structure)
        graph = ExpressionGraph(structure.variables, FORMS, check)
        tasks = TaskNodes(graph, structure.system.conditions, set(structure.free))
        self.current = ScoredAssignment(
            graph, structure.system, structure.ceiling, self._first_assignment(structure)
        )
        self.tours = TourMoves(self.current, chance) if structure.tours else None
        self.schedule = Scheduler(tasks, self.current, chance, self.lowest) if tasks.variables else None

    def _describe(self, structure: Structure) -> None:
        groups = [(TOURED, len(tour.members)) for tour in structure.tours]
        groups += [(PERMUTED, len(permutation.members)) for permutation in structure.permutations]
        groups.append((FREE, len(structure.free)))
        bases: list[int] = []
        for _, size in groups:
            bases += [len(bases)] * size
        self.base = packed(bases)  # the first variable of each one's group
        self.kind = packed(kind for kind, size in groups for _ in range(size))
        self.size = packed(size for _, size in groups for _ in range(size))

        # Each tour's member has a row of options, and so has each distinct domain.
        options = [allowed for tour in structure.tours for allowed in tour.allowed]
        rows = list(range(len(options)))
        pool: list[int] = []
        places: dict[Domain, tuple[int, int]] = {}
        for var in structure.variables[len(rows) :]:
            if var.domain not in places:
                places[var.domain] = len(options), len(pool)
                options.append(_landmarks(var.domain))
                pool += laid_out(var.domain)
            rows.append(places[var.domain][0])
        self.options, self.row, self.pool = Rows(options), packed(rows), packed(pool)
        self.domain = packed(places.get(var.domain, (0, 0))[1] for var in structure.variables)
        self.lowest = packed(var.lo for var in structure.variables)
        self.highest = packed(var.hi for var in structure.variables)
        self.width = packed(min(62, (var.hi - var.lo).bit_length()) for var in structure.variables)

    def _first_assignment(self, structure: Structure) -> list[int]:
        def shuffled(values: Domain) -> list[int]:
            return sorted(values, key=lambda _: self.chance.bits(62))

        values = []
        for tour in structure.tours:
            order = shuffled(Domain.between(0, len(tour.members) - 1))
            values += [head for _, head in sorted(pairwise([*order, order[0]]))]
        for permutation in structure.permutations:
            values += shuffled(permutation.members[0].domain)
        free = range(len(values), len(structure.variables))
        values += [self.options.draw(self.row[var], self.chance) for var in free]
        return list(map(structure.start.get, structure.variables, values))

    @inline
    def choices(self, var: int) -> int:
        """How many numbered moves a variable has."""
        if self.kind[var] == PERMUTED:
            return self.size[var]
        return self.options.start[self.row[var] + 1] - self.options.start[self.row[var]]

    def numbered(self, var: int, number: int) -> None:
        if self.kind[var] == PERMUTED:
            self._swap(var, self.base[var] + number)
        else:
            self.give(var, self.options.items[self.options.start[self.row[var]] + number])

    def give(self, var: int, value: int) -> None:
        """Give a variable a value, and keep its group whole."""
        base = self.base[var]
        if self.tours and self.kind[var] == TOURED:
            self.tours.join(base, self.size[var], var - base, value)
        elif self.kind[var] == PERMUTED:
            holder = base
            while self.current.value[holder] != value:
                holder += 1
            self._swap(var, holder)
        else:
            self.current.assign(var, value)

    def random(self, var: int) -> None:
        chance = self.chance
        if self.schedule and self.schedule.is_task[var] and chance.below(8):
            self.schedule.reorder(var)
            for at in range(self.schedule.size):
                task = self.schedule.order[at]
                self._approach(task, self.schedule.start[task])
        elif self.has_free and self.kind[var] == FREE and chance.below(2):
            self._nudge(var)
        elif self.tours and self.kind[var] == TOURED and not chance.below(16):
            # An arc that is not allowed may be the only way from one allowed tour to another.
            node = var - self.base[var]
            self.give(var, (node + 1 + chance.below(self.size[var] - 1)) % self.size[var])
        else:
            self.numbered(var, chance.below(self.choices(var)))

    def _nudge(self, var: int) -> None:
        """Step up or down by any scale; or swap or trade with another variable, which keeps their sum."""
        chance = self.chance
        other = self.base[var] + chance.below(self.size[var])
        mine = self.current.value[var]
        style = chance.below(2 if self.choices(var) <= _FEW else 6)
        if style == 0:
            self._approach(var, self.current.value[other])
            self._approach(other, mine)
            return
        scale = chance.below(self.width[var])
        step = 1 + chance.bits(scale) if scale else 1
        if chance.below(2):
            step = -step
        self._step(var, step)
        if style == 1:
            self._step(other, step if chance.below(4) == 0 else -step)

    def _step(self, var: int, step: int) -> None:
        value = self.current.value[var]
        step = max(min(step, excess(self.highest[var], value)), -excess(value, self.lowest[var]))
        self._approach(var, value + step)

    def _approach(self, var: int, value: int) -> None:
        self.current.assign(var, nearest(self.pool, self.domain[var], value))

    def _swap(self, a: int, b: int) -> None:
        value = self.current.value[a]
        self.current.assign(a, self.current.value[b])
        self.current.assign(b, value)


def _landmarks(domain: Domain) -> list[int]:
    """Every value of a small domain; of a wide one, evenly spaced values and that nearest to 0."""
    if domain.size <= _LONGEST_LISTED:
        return list(domain)
    pool = packed(laid_out(domain))
    spaced = (domain.lo + (domain.hi - domain.lo) * part // 64 for part in range(65))
    return [nearest(pool, 0, value) for value in (0, *spaced)]
