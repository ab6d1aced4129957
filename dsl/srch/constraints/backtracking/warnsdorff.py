"""The most-constrained order on a tour: extend the chain from its end, to the node with fewest ways on.

That is Warnsdorff's rule. A tie goes to the node that lies furthest out in the graph, so that the nodes
still to be visited stay in one piece in the middle. Each restart breaks ties in another way.
"""

from collections.abc import Callable, Sequence
from random import Random

from srch.constraints.backtracking.network import ConstraintNetwork
from srch.constraints.backtracking.ordering import Branches, is_open
from srch.constraints.backtracking.propagators.tour import (
    ARC,
    ARCS,
    ARCS_END,
    FOLLOWER,
    HEAD,
    NODE,
    OUT,
    STATE,
    VALUE,
    TourLayout,
)
from srch.constraints.backtracking.store import DomainStore
from srch.native import inline

_LANDMARKS = 8


class Warnsdorff:
    def __init__(self, network: ConstraintNetwork, branches: Branches, layout: TourLayout) -> None:
        count = len(layout.nodes)
        anchor = count - 1 if layout.is_path else min(range(count), key=lambda node: len(layout.heads[node]))
        self.tip = network.reserve([layout.nodes[anchor]])
        self.anchor = layout.nodes[anchor]
        self.first = layout.nodes[0]
        self.count = count
        self.is_leading = 0  # whether the last variable was its choice, so that it can score the values
        users = set(branches.users.values())
        self.branches = network.write(branches.of[each] if each in users else 0 for each in layout.successors)
        real = count - layout.is_path  # a path's extra node would make all others neighbours
        self._neighbours = [[head for head in heads if head < real] for heads in layout.heads[:real]]
        self._origin = layout.heads[anchor][0] if layout.is_path else anchor
        self.ranks = network.write(_ranks(_remoteness(self._neighbours, network.budget.check)))

    def break_ties_anew(self, store: DomainStore, attempt: int) -> None:
        """Prefer the nodes far from the start, then those near it, then the same for other nodes."""
        source = self._origin if attempt <= 2 else Random(attempt).randrange(len(self._neighbours))
        sign = 1 if attempt % 2 else -1
        ranks = _ranks([sign * distance for distance in _distances(self._neighbours, source)])
        for at, rank in enumerate(ranks, self.ranks):
            store.code[at] = rank

    @inline
    def next_branch(self, store: DomainStore) -> int:
        """The branch at the end of the chain; 0 if there is none to take there."""
        cells = store.cells
        node = cells[self.tip]
        while (follower := cells[store.code[node + STATE] + FOLLOWER]) and follower != self.anchor:
            node = follower
        store.set(self.tip, node)
        branch = store.code[self.branches + (node - self.first) // NODE]
        self.is_leading = branch and is_open(store, branch)
        return branch if self.is_leading else 0

    @inline
    def score(self, store: DomainStore, value: int) -> int:
        """A value of that branch scores the ways on from the node that it leads to. The lowest goes first."""
        code = store.code
        tip = store.cells[self.tip]
        for arc in range(code[tip + ARCS], code[tip + ARCS_END], ARC):
            if code[arc + VALUE] == value:
                head = code[arc + HEAD]
                ways_on = min(store.size(head + OUT), self.count)
                return ways_on * self.count + code[self.ranks + (head - self.first) // NODE]
        return 0


def _remoteness(neighbours: Sequence[Sequence[int]], check: Callable[[], None]) -> list[int]:
    """Each node's squared distances to some landmarks that lie far apart, added up. The rim scores most."""
    nearest = _distances(neighbours, 0)
    remoteness = [0] * len(neighbours)
    for turn in range(_LANDMARKS):
        check()
        distances = _distances(neighbours, nearest.index(max(nearest)))
        nearest = list(map(min, nearest, distances)) if turn else distances
        remoteness = [total + distance**2 for total, distance in zip(remoteness, distances, strict=True)]
    return remoteness


def _ranks(scores: Sequence[int]) -> list[int]:
    """Each node's place, from the highest score down, and a last place for a path's extra node."""
    ranks = [len(scores)] * (len(scores) + 1)
    for rank, node in enumerate(sorted(range(len(scores)), key=scores.__getitem__, reverse=True)):
        ranks[node] = rank
    return ranks


def _distances(neighbours: Sequence[Sequence[int]], source: int) -> list[int]:
    """The fewest steps from `source` to each node; -1 where there is no way."""
    distances = [-1] * len(neighbours)
    distances[source] = 0
    frontier = [source]
    for node in frontier:
        for neighbour in neighbours[node]:
            if distances[neighbour] < 0:
                distances[neighbour] = distances[node] + 1
                frontier.append(neighbour)
    return distances
