"""The quantities that are carried along a route, such as a load, the time, or the number of the van.

All that is said of them here follows from the model, but the model may say more.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from srch.constraints.routing.network import Arc, Difference, Network
from srch.problem.expr import Var

_ROUNDS = 3  # of propagation, which is enough to get from an arrival by way of a start to a departure


class Bounds:
    """Of the variables, after the differences that always hold."""

    def __init__(self, always: Sequence[Difference]) -> None:
        self._least: dict[tuple[Var | None, int], int] = {}
        for _ in range(_ROUNDS):
            for greater, lesser, gap in always:
                if greater:
                    self._least[greater, 1] = max(self.least(greater, 1), self.least(lesser, 1) + gap)
                if lesser:
                    self._least[lesser, -1] = max(self.least(lesser, -1), self.least(greater, -1) + gap)

    def least(self, var: Var | None, sign: int, given: Iterable[Difference] = ()) -> int:
        """A lower bound on the variable times the sign, where some more differences hold."""
        if var is None:
            return 0
        bound = self._least.get((var, sign), var.lo if sign > 0 else -var.hi)
        for greater, lesser, gap in given:
            if var is (greater if sign > 0 else lesser):
                bound = max(bound, self.least(lesser if sign > 0 else greater, sign) + gap)
        return bound


@dataclass
class Dimension:
    """A quantity that never falls along an arc. It is the model's variables times `sign`.

    A node may have one variable on arrival and another on departure. The quantity is then that on arrival.
    """

    network: Network
    bounds: Bounds
    sign: int
    arrival: dict[int, Var] = field(default_factory=dict)
    departure: dict[int, Var] = field(default_factory=dict)
    stay: dict[int, int] = field(default_factory=dict)  # by how much the two differ at least
    gains: dict[Arc, int] = field(default_factory=dict)  # the least, from a departure to the next arrival

    def variable(self, node: int) -> Var | None:
        return self.arrival.get(node) or self.departure.get(node)

    def gain(self, arc: Arc) -> int | None:
        """The least growth from one arrival to the next, if the model ties the two."""
        return self.gains[arc] + self.stay.get(arc[0], 0) if arc in self.gains else None

    def earliest(self, node: int, given: Iterable[Difference] = ()) -> int:
        """The least value at a node that has a variable. Without one, the quantity counts as 0 there."""
        least = self.bounds.least(self.variable(node), self.sign, given)
        if node in self.stay:
            return max(least, self.bounds.least(self.departure[node], self.sign) - self.stay[node])
        return least

    def latest(self, node: int, given: Sequence[Difference] = ()) -> int:
        most = -self.bounds.least(self.variable(node), -self.sign, given)
        if node in self.stay:
            leaving = -self.bounds.least(self.departure[node], -self.sign, given)
            return min(max(most, self.earliest(node)), leaving - self.stay[node])
        return most

    def at_head(self, arc: Arc) -> int:
        """The least value at the head, if the arc is used."""
        return self.earliest(arc[1], self.network.on_arc.get(arc, ()))

    def at_tail(self, arc: Arc) -> int:
        """The greatest value at the tail, if the arc is used."""
        return self.latest(arc[0], self.network.on_arc.get(arc, ()))

    def growth(self, arc: Arc) -> int:
        """The least growth along an arc."""
        gain = self.gain(arc)
        return self.at_head(arc) - self.at_tail(arc) if gain is None else gain

    def restarts(self, by_departure: bool) -> Iterator[int]:
        """The nodes at which the quantity may fall, as it does at a depot.

        Nothing ties the quantity at such a node to that before it or, `by_departure`, to that after it.
        """
        tied = self.departure if by_departure else self.arrival
        loose = set(self.network.nodes) - tied.keys()
        before, after = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        for arc in self.network.arcs:
            if arc[1] in loose and self.variable(arc[0]):
                before[arc[1]].append(self.at_tail(arc))
            if arc[0] in loose and self.variable(arc[1]):
                after[arc[0]].append(self.at_head(arc))
        for node in loose:
            if self.variable(node) and by_departure:
                before[node] = [self.latest(node)]
            elif self.variable(node):
                after[node] = [self.earliest(node)]
            if before[node] and after[node] and max(before[node]) > min(after[node]):
                yield node


def dimensions_of(network: Network) -> list[Dimension]:
    """Each set of variables that the arcs tie together, if none of its differences lets it fall."""
    ties = [
        (arc, greater, lesser, gap)
        for arc, found in network.on_arc.items()
        for greater, lesser, gap in found
        if greater and lesser and greater is not lesser and arc in network.arcs
    ]
    owner = _owners(ties)
    linked: dict[tuple[Var, int], list[tuple[Arc, Var, Var, int]]] = defaultdict(list)  # by either variable
    for arc, greater, lesser, gap in ties:
        if (ends := (owner.get(lesser), owner.get(greater))) in (arc, arc[::-1]):
            sign, before, after = (1, lesser, greater) if ends == arc else (-1, greater, lesser)
            linked[before, sign].append(link := (arc, before, after, gap))
            linked[after, sign].append(link)

    bounds, onward = Bounds(network.always), _onward(network.always)
    found = []
    while linked:
        network.check()
        reached = [next(iter(linked))]
        dimension, is_sound = Dimension(network, bounds, sign := reached[0][1]), True
        for key in reached:
            for arc, before, after, gap in linked.pop(key, ()):
                if arc not in dimension.gains or gap > dimension.gains[arc]:
                    dimension.gains[arc] = gap
                    reached += [(var, sign) for var in (before, after) if (var, sign) in linked]
                is_sound &= dimension.departure.setdefault(arc[0], before) is before
                is_sound &= dimension.arrival.setdefault(arc[1], after) is after
        for node, var in list(dimension.arrival.items()):
            if dimension.departure.get(node, var) is not var:
                if (stay := _stay(onward, (var, sign), dimension.departure[node], _ROUNDS)) is None:
                    del dimension.arrival[node]  # it starts afresh here, from the variable on departure
                else:
                    dimension.stay[node] = stay
        dimension.gains = {arc: gap for arc, gap in dimension.gains.items() if arc[1] in dimension.arrival}
        if is_sound and min(dimension.gains.values(), default=-1) >= 0:
            found.append(dimension)
    return found


def _owners(ties: Sequence[tuple[Arc, Var, Var, int]]) -> dict[Var, int]:
    """The node to which each variable belongs, which is an end of every arc that ties it."""
    ends: dict[Var, set[int]] = {}
    for arc, *pair, _ in ties:
        for var in pair:
            ends.setdefault(var, set(arc)).intersection_update(arc)
    owner = {var: min(nodes) for var, nodes in ends.items() if len(nodes) == 1}
    for arc, *pair, _ in ties:  # a variable that is tied to only one other is at the other end
        for var, other in (pair, pair[::-1]):
            if var not in owner and len(ends[var]) == 2 and owner.get(other) in arc:
                owner[var] = sum(arc) - owner[other]
    return owner


Onward = dict[tuple[Var, int], list[tuple[Var, int]]]  # for a signed variable, those that exceed it by a gap


def _onward(always: Sequence[Difference]) -> Onward:
    onward: Onward = defaultdict(list)
    for greater, lesser, gap in always:
        if greater and lesser:
            onward[lesser, 1].append((greater, gap))
            onward[greater, -1].append((lesser, gap))
    return onward


def _stay(onward: Onward, start: tuple[Var, int], end: Var, steps: int) -> int | None:
    """By how much `end` exceeds `start` at least, by a chain of a few differences."""
    gaps = []
    for var, gap in onward.get(start, ()) if steps else ():
        if (rest := 0 if var is end else _stay(onward, (var, start[1]), end, steps - 1)) is not None:
            gaps.append(gap + rest)
    return max(gaps, default=None)
