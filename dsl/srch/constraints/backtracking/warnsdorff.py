"""The most-constrained order on a tour: extend the chain from its end, to the node with fewest ways on.

That is Warnsdorff's rule. A tie goes to the node that lies furthest out in the graph, so that the nodes
still to be visited stay in one piece in the middle.
"""

from collections.abc import Sequence

from srch.constraints.backtracking.network import Network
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
    Layout,
)
from srch.constraints.backtracking.store import Store
from srch.native import inline

_LANDMARKS = 8


class Warnsdorff:
    def __init__(self, network: Network, branches: Branches, layout: Layout) -> None:
        count = len(layout.nodes)
        anchor = count - 1 if layout.is_path else min(range(count), key=lambda node: len(layout.heads[node]))
        self.tip = network.reserve([layout.nodes[anchor]])
        self.anchor = layout.nodes[anchor]
        self.first = layout.nodes[0]
        self.count = count
        users = set(branches.users.values())
        self.branches = network.write(branches.of[each] if each in users else 0 for each in layout.successors)
        self.ranks = network.write(_ranks(network, layout, anchor))

    @inline
    def next_branch(self, store: Store) -> int:
        """The branch at the end of the chain; 0 if there is none to take there."""
        cells = store.cells
        node = cells[self.tip]
        while (follower := cells[store.code[node + STATE] + FOLLOWER]) and follower != self.anchor:
            node = follower
        store.set(self.tip, node)
        branch = store.code[self.branches + (node - self.first) // NODE]
        return branch if branch and is_open(store, branch) else 0

    @inline
    def score(self, store: Store, value: int) -> int:
        """Of a value of that branch; the lowest goes first."""
        code = store.code
        tip = store.cells[self.tip]
        for arc in range(code[tip + ARCS], code[tip + ARCS_END], ARC):
            if code[arc + VALUE] == value:
                head = code[arc + HEAD]
                ways_on = min(store.size(head + OUT), self.count)
                return ways_on * self.count + code[self.ranks + (head - self.first) // NODE]
        return 0


def _ranks(network: Network, layout: Layout, anchor: int) -> list[int]:
    """Each node's place in the order from the rim of the graph to its middle."""
    count = len(layout.nodes) - layout.is_path
    neighbours = [[head for head in heads if head < count] for heads in layout.heads[:count]]
    nearest = _distances(neighbours, 0)
    remoteness = [0] * len(layout.nodes)
    for turn in range(_LANDMARKS):
        network.budget.check()
        distances = _distances(neighbours, max(range(count), key=nearest.__getitem__))
        nearest = list(map(min, nearest, distances)) if turn else distances
        for node, distance in enumerate(distances):
            remoteness[node] += distance**2
    ranks = [0] * len(layout.nodes)
    for rank, node in enumerate(sorted(range(len(ranks)), key=remoteness.__getitem__, reverse=True)):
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
