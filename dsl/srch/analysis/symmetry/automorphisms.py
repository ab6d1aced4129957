"""Generators of a graph's automorphisms, by colour refinement and individualization (McKay and Piperno).

Colours are hashes, so they only suggest a permutation. `Graph.automorphism` proves each one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from srch.analysis.effort import NODE
from srch.analysis.symmetry.graph import Graph
from srch.native import I32, I64, inline, zeros
from srch.native.arrays import filled
from srch.native.pace import DONE, Pacer
from srch.system.budget import Budget

Colours = list[int]  # of the leaves

_COMPILING = 0.02  # seconds
_EDGES_PER_UNIT = 32  # of effort, as machine code
_LOW_BITS = (1 << 30) - 1


class Generator(NamedTuple):
    images: dict[int, int]  # of the leaves that it moves, and of the nodes above them
    order: int  # with it, the generators so far make this many symmetries


@inline
def _mixed(value: int) -> int:
    """A hash of 30 bits. Nothing on the way passes 64 bits."""
    value = ((value ^ value >> 30) & _LOW_BITS) * 0x2C1B3C6D + 0x1B873593
    value = ((value ^ value >> 29) & _LOW_BITS) * 0x297A2D39 + 0x3C6EF372
    return (value ^ value >> 31) & _LOW_BITS


class _Refiner:
    """Tells leaves apart by what lies above them."""

    def __init__(self, graph: Graph, budget: Budget) -> None:
        self.effort = graph.effort
        used = [node for node, above in enumerate(graph.parents) if above or node in graph.roots]
        numbers = {node: at for at, node in enumerate(used)}
        shapes = [graph.shapes[node] for node in used]
        self.leaves, self.count = graph.leaves, len(used)
        self.label = filled(I64, (_mixed(graph.shapes[node][0] + (graph.roots[node] << 20)) for node in used))
        self.start = filled(I32, accumulate((len(children) for _, children in shapes), initial=0))
        self.child = filled(I32, map(numbers.__getitem__, chain.from_iterable(each for _, each in shapes)))
        self.colour, self.context = zeros(I64, self.count), zeros(I64, self.count)
        self._pacer = Pacer(self.sweep, budget, _COMPILING, keep=True)

    def refined(self, colours: Colours, marked: int | None = None) -> Colours:
        """The colours once no sweep splits another class. A `marked` leaf first gets a colour of its own."""
        self.colour[: self.leaves] = filled(I64, colours)[:-1]
        if marked is not None:
            self.colour[marked] = _mixed(colours[marked] + 1)
        before, classes = -1, len(set(colours))
        while before < classes < self.leaves or before < 0:
            self.effort.spend(NODE + len(self.child) // _EDGES_PER_UNIT + self.leaves // 2)
            self._pacer.run()
            before, classes = classes, len(set(colours := self.colour[: self.leaves].tolist()))
        return colours

    def sweep(self, quota: int) -> int:
        """Pass the colours up to the roots and down again. It keeps to the subset of `srch.native`."""
        colour = self.colour
        context = self.context
        child = self.child
        for node in range(self.leaves, self.count):
            total = self.label[node]
            for edge in range(self.start[node], self.start[node + 1]):
                total += colour[child[edge]]
            colour[node] = _mixed(total)
        for node in range(self.count - 1, -1, -1):
            mixed = _mixed(colour[node] + 3 * context[node])
            context[node] = 0
            colour[node] = mixed
            for edge in range(self.start[node], self.start[node + 1]):
                context[child[edge]] += mixed
        return DONE


def generators(graph: Graph, budget: Budget) -> Iterator[Generator]:
    """Each one moves as little as it can, so that interchangeable things come as swaps of neighbours.

    Leaves are marked one after another until all differ. Then, from the last mark back, it seeks for each
    other leaf of that colour an automorphism that keeps the earlier marks and moves this one there.
    """
    refiner = _Refiner(graph, budget)
    path, marks = [refiner.refined(refiner.label[: graph.leaves].tolist())], []
    while (mark := _first_repeated(path[-1])) is not None:
        marks.append(mark)
        path.append(refiner.refined(path[-1], mark))

    def matching(depth: int, colours: Colours) -> dict[int, int] | None:
        """An automorphism that turns the colours at a depth of the path into these."""
        pending = [(depth, iter([colours]))]
        while pending:
            depth, candidates = pending[-1]
            graph.effort.spend(2 * graph.leaves)
            if (tried := next(candidates, None)) is None:
                pending.pop()
            elif sorted(tried) == sorted(path[depth]):
                if images := graph.automorphism(_nearest(path[depth], tried)):
                    return images
                if depth < len(marks):
                    pending.append((depth + 1, marked_in_turn(tried, depth)))
        return None

    def marked_in_turn(colours: Colours, depth: int) -> Iterator[Colours]:
        alike = _with_colour(colours, path[depth][marks[depth]])
        return (refiner.refined(colours, leaf) for leaf in sorted(alike, key=marks[depth].__ne__))

    orbits, order = [{leaf} for leaf in range(graph.leaves)], 1
    for depth, mark in reversed(list(enumerate(marks))):
        stabilizers, refuted = order, set[int]()
        for leaf in _with_colour(path[depth], path[depth][mark]):
            if leaf in orbits[mark] or not refuted.isdisjoint(orbits[leaf]):
                continue
            if images := matching(depth + 1, refiner.refined(path[depth], leaf)):
                _merge(orbits, images)
                yield Generator(images, order := stabilizers * len(orbits[mark]))
            else:
                refuted.add(leaf)


def _first_repeated(colours: Colours) -> int | None:
    counts = Counter(colours)
    return next((leaf for leaf, colour in enumerate(colours) if counts[colour] > 1), None)


def _with_colour(colours: Colours, wanted: int) -> list[int]:
    return [leaf for leaf, colour in enumerate(colours) if colour == wanted]


def _nearest(before: Colours, after: Colours) -> dict[int, int]:
    """The permutation that turns some colours into others and moves only the leaves that it must."""
    changed = [leaf for leaf, colour in enumerate(before) if colour != after[leaf]]
    places = defaultdict(list)
    for leaf in reversed(changed):
        places[after[leaf]].append(leaf)
    return {leaf: places[before[leaf]].pop() for leaf in changed}


def _merge(orbits: list[set[int]], images: dict[int, int]) -> None:
    for leaf, image in images.items():
        if leaf < len(orbits) and orbits[leaf] is not orbits[image]:
            small, large = sorted((orbits[leaf], orbits[image]), key=len)
            large |= small
            for member in small:
                orbits[member] = large
