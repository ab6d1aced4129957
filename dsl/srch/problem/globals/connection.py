"""`connected`: the nodes that are present are joined by the edges that are."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations

from srch.problem import build
from srch.problem.expr import Expr, Global

Edge = tuple[int, int]


def connected(nodes: Sequence[Expr], edges: Mapping[Edge, Expr]) -> Expr:
    """Each node and edge is given as the condition that it is present."""
    number = {
        old: new for new, old in enumerate(at for at, node in enumerate(nodes) if node is not build.FALSE)
    }
    if len(number) <= 1:
        return build.TRUE
    ways: dict[Edge, list[Expr]] = {}
    for (a, b), edge in edges.items():
        if edge is not build.FALSE and a != b and a in number and b in number:
            ways.setdefault((number[min(a, b)], number[max(a, b)]), []).append(edge)
    args = [*(nodes[at] for at in number), *map(build.any_of, ways.values())]
    return build.global_condition(Connected, args, ends=tuple(ways))


class Connected(Global):
    """Arguments: whether each node is present, then each edge. An edge with an absent end is ignored."""

    __slots__ = ("ends",)
    ends: tuple[Edge, ...]  # of each edge

    @property
    def nodes(self) -> Sequence[Expr]:
        return self.args[: len(self.args) - len(self.ends)]

    @property
    def edges(self) -> Sequence[Expr]:
        return self.args[len(self.args) - len(self.ends) :]

    def apply(self, *values: int) -> int:
        return self.may_hold(values, values)

    def may_hold(self, lows: Sequence[int], highs: Sequence[int]) -> int:
        count = len(self.nodes)
        neighbours: list[list[int]] = [[] for _ in range(count)]
        for (a, b), is_possible in zip(self.ends, highs[count:], strict=True):
            if is_possible and highs[a] and highs[b]:
                neighbours[a].append(b)
                neighbours[b].append(a)
        sure = [node for node in range(count) if lows[node]]
        pending, reached = sure[:1], set(sure[:1])
        while pending:
            fresh = [other for other in neighbours[pending.pop()] if other not in reached]
            reached.update(fresh)
            pending += fresh
        return int(reached.issuperset(sure))

    def rebuilt(self, args: Sequence[Expr]) -> Expr:
        count = len(self.nodes)
        return connected(args[:count], dict(zip(self.ends, args[count:], strict=True)))

    def decomposed(self) -> Expr:
        """Vertex elimination: take out a node of least degree, and join each two neighbours that it joined.

        Of each component, only the last node to go has no edge left. This needs no new variable, and stays
        small on a board, where a walk of the graph would take as many rounds as there are nodes.
        """
        nodes = self.nodes
        links: dict[int, dict[int, Expr]] = {node: {} for node in range(len(nodes))}
        for (a, b), edge in zip(self.ends, self.edges, strict=True):
            links[a][b] = links[b][a] = build.all_of((nodes[a], nodes[b], edge))
        queue, lasts = [(len(around), node) for node, around in links.items()], []
        heapify(queue)
        while queue:
            degree, node = heappop(queue)
            if node not in links or degree != len(links[node]):
                continue
            around = links.pop(node)
            lasts.append(build.all_of((nodes[node], build.negation(build.any_of(around.values())))))
            for a, b in combinations(around, 2):
                through = build.all_of((around[a], around[b]))
                links[a][b] = links[b][a] = build.any_of((links[a].get(b, build.FALSE), through))
            for other in around:
                del links[other][node]
                heappush(queue, (len(links[other]), other))
        return build.at_most(build.total(lasts), build.ONE)
