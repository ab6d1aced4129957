"""A coloured acyclic graph over facts, in which equal nodes are one. Its automorphisms are symmetries."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import count

from srch.analysis.effort import NODE, Effort

Shape = tuple[int, tuple[int, ...]]  # a node's colour, and its children in ascending order


class Graph:
    """The nodes are numbered, and each comes after its children, whose order means nothing.

    The leaves come first. A permutation of them is an automorphism if it maps the roots to themselves.
    """

    def __init__(self, leaves: Iterable[object], effort: Effort) -> None:
        """`leaves` has the label of each."""
        self.effort = effort
        self._colours: dict[object, int] = {}
        self.shapes: list[Shape] = [(self.colour(label), ()) for label in leaves]
        self.leaves = len(self.shapes)
        self.roots = Counter[int]()
        self._numbers: dict[Shape, int] = {}

    def colour(self, label: object) -> int:
        return self._colours.setdefault(label, len(self._colours))

    def node(self, label: object, *children: int) -> int:
        shape = self.colour(label), tuple(sorted(children))
        number = self._numbers.setdefault(shape, len(self.shapes))
        if number == len(self.shapes):
            self.shapes.append(shape)
        return number

    def sequence(self, label: object, *children: int) -> int:
        """A node whose children keep their order."""
        return self.node(label, *map(self.node, count(), children))

    @cached_property
    def parents(self) -> list[list[int]]:
        """Those of each node that lie under a root. Ask once the graph is whole."""
        parents: list[list[int]] = [[] for _ in self.shapes]
        for node in reversed(range(len(self.shapes))):
            if parents[node] or node in self.roots:
                for child in self.shapes[node][1]:
                    parents[child].append(node)
        return parents

    def automorphism(self, moved: Mapping[int, int]) -> dict[int, int] | None:
        """The proof of a symmetry. Given where some leaves go, it finds where each node above them goes.

        None if some node has no image, or if a root's is no root.
        """
        shapes, parents, above = self.shapes, self.parents, set[int]()
        if any(shapes[leaf] != shapes[target] for leaf, target in moved.items()):
            return None
        layer = set(moved)
        while layer := {parent for node in layer for parent in parents[node]} - above:
            above |= layer
        self.effort.spend(NODE // 4 * len(above))
        images = dict(moved)
        for node in sorted(above):
            colour, children = shapes[node]
            image = self._numbers.get((colour, tuple(sorted(map(images.get, children, children)))))
            if image is None or self.roots.get(image) != self.roots.get(node):
                return None
            images[node] = image
        return images
