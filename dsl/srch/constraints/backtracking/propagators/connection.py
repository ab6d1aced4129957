"""Connectedness.

One depth-first search from a node that is sure to be present runs over all that may be. What it does not
reach is absent. A cut node or a bridge that alone leads to another sure node is present, as Tarjan's low
points show.
"""

from functools import partial

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, joined
from srch.constraints.backtracking.propagators.deferred import Deferred
from srch.constraints.backtracking.store import BOUNDS, DomainStore
from srch.constraints.lowering.terms import Terms
from srch.native import inline
from srch.problem.globals.connection import Connected, Edge

# A node's table in `code`. Like an arc, it starts with a view that is 0 exactly when it is present.
ARCS = 2  # the arcs out of it run from here to ARCS_END
ARCS_END = 3
ORDER = 4  # in which the search reached it, from 1; this and the rest are scratch
LOW = 5  # the least order to which its subtree has an edge
PARENT = 6
CURSOR = 7  # its next arc
NEEDED = 8  # whether its subtree holds a sure node
NODE = 9

HEAD = 2
ARC = 3


def form(terms: Terms, node: Connected, when: flat.Literal) -> flat.Constraint | None:
    if when != flat.TRUE:
        return None
    edges = dict(zip(node.ends, map(terms.literal, node.edges), strict=True))
    return Deferred(partial(_post, list(map(terms.literal, node.nodes)), edges))


def _post(present: list[flat.Literal], edges: dict[Edge, flat.Literal], network: ConstraintNetwork) -> None:
    first = network.write([0] * NODE * len(present))
    nodes = range(first, first + NODE * len(present), NODE)
    arcs: list[list[tuple[int, ...]]] = [[] for _ in nodes]
    for (a, b), edge in edges.items():
        arcs[a].append((*network.literal(edge), nodes[b]))
        arcs[b].append((*network.literal(edge), nodes[a]))
    for node, literal, own in zip(nodes, present, arcs, strict=True):
        start = network.write(joined(own))
        network.code[node : node + ORDER] = [*network.literal(literal), start, len(network.code)]
    propagator = network.post(_connect, (nodes.start, nodes.stop), cost=len(network.code) - first)
    network.watch(propagator, dict.fromkeys(map(network.literal, [*present, *edges.values()])), BOUNDS)


@inline
def _is_sure(store: DomainStore, view: int) -> int:
    return store.size(view) == 1 and store.lo(view) == 0


@inline
def _is_possible(store: DomainStore, view: int) -> int:
    return store.size(view) > 1 or store.lo(view) == 0


def _connect(store: DomainStore, at: int) -> None:
    code = store.code
    first = code[code[at]]
    stop = code[code[at] + 1]
    root = 0
    for node in range(first, stop, NODE):
        code[node + ORDER] = 0
        if not root and _is_sure(store, node):
            root = node
    if root:
        _search(store, root)
        for node in range(first, stop, NODE):
            if not code[node + ORDER]:
                store.remove(node, 0)


@inline
def _search(store: DomainStore, node: int) -> None:
    code = store.code
    reached = 1
    _enter(store, node, 0, reached)
    while node:
        arc = code[node + CURSOR]
        if arc == code[node + ARCS_END]:
            _leave(store, node)
            node = code[node + PARENT]
            continue
        code[node + CURSOR] = arc + ARC
        head = code[arc + HEAD]
        if head != code[node + PARENT] and _is_possible(store, arc) and _is_possible(store, head):
            if code[head + ORDER]:
                code[node + LOW] = min(code[node + LOW], code[head + ORDER])
            else:
                reached += 1
                _enter(store, head, node, reached)
                node = head


@inline
def _enter(store: DomainStore, node: int, parent: int, order: int) -> None:
    code = store.code
    code[node + ORDER] = code[node + LOW] = order
    code[node + PARENT] = parent
    code[node + CURSOR] = code[node + ARCS]
    code[node + NEEDED] = _is_sure(store, node)


@inline
def _leave(store: DomainStore, node: int) -> None:
    code = store.code
    parent = code[node + PARENT]
    if not parent:
        return
    code[parent + LOW] = min(code[parent + LOW], code[node + LOW])
    if code[node + NEEDED]:
        code[parent + NEEDED] = 1
        if code[node + LOW] >= code[parent + ORDER]:
            store.restrict(parent, 0, 0)
        if code[node + LOW] > code[parent + ORDER]:
            store.restrict(code[parent + CURSOR] - ARC, 0, 0)
