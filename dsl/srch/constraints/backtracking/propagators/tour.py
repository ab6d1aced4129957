"""Circuits and paths.

Besides its successor, each node gets a variable for the arc by which it is entered. So if only one arc into
a node is left, it is chosen. Chosen arcs form chains, and no chain may close before it has every node.
"""

from functools import partial
from typing import NamedTuple

from srch.constraints import flat
from srch.constraints.backtracking.network import ConstraintNetwork, OffsetView, joined
from srch.constraints.backtracking.propagators.deferred import Deferred
from srch.constraints.backtracking.store import CHANGED, FIXED, ONE, DomainStore
from srch.constraints.lowering.terms import Terms
from srch.problem.domain import Domain
from srch.problem.globals.tours import Tour, strands_a_node

# A node's table in `code`
OUT = 0  # the view of its successor
IN = 2  # the view of the rank of the arc into it
ARCS = 4  # the arcs out of it run from here to ARCS_END
ARCS_END = 5
STATE = 6  # the address of its cells
NODE = 7

# An arc
VALUE = 0  # that its tail's successor has
HEAD = 1
RANK = 2
ARC = 3

# A node's cells
FOLLOWER = 0  # the next node, once it is joined to that
FIRST = 1  # of the chain that ends here
LAST = 2  # of the chain that starts here


class TourLayout(NamedTuple):
    nodes: range  # the addresses of their tables
    successors: list[int]  # each node's variable
    heads: list[list[int]]  # the numbers of the nodes that each may lead to
    is_path: bool


def form(terms: Terms, tour: Tour, when: flat.Literal) -> flat.Constraint | None:
    if when != flat.TRUE:
        return None
    items, exits = [], []
    for tail, successor in enumerate(tour.cycle):
        terms.check()
        item, values = terms.coding(successor, tour.nodes)
        items.append(item)
        exits.append(tour.heads(tail, values))
    return flat.Clause(()) if strands_a_node(exits) else Deferred(partial(_post, items, exits, tour.is_path))


def _post(
    items: list[flat.Linear], exits: list[dict[int, int]], is_path: bool, network: ConstraintNetwork
) -> TourLayout:
    """Each node of the cycle has an affine item, and exits that map its values to other nodes."""
    count = len(items)
    first = network.write([0] * NODE * count)
    nodes = range(first, first + NODE * count, NODE)
    unjoined = network.reserve([count])
    layout = TourLayout(nodes, [], [], is_path)
    entering: list[list[tuple[int, int]]] = [[] for _ in nodes]
    for node, item, heads in zip(nodes, items, exits, strict=True):
        variable, choices = _choices(network, item, heads)
        arcs = []
        for value, head in choices:
            arcs += [value, nodes[head], len(entering[head])]
            entering[head].append((node, value))
        start = network.write(arcs)
        state = network.reserve([0, node, node])
        network.code[node : node + NODE] = [variable, 0, ONE, 0, start, start + len(arcs), state]
        network.watch(network.post(_leave, (node, unjoined), cost=32), [OffsetView(variable)], CHANGED)
        layout.successors.append(variable)
        layout.heads.append([head for _, head in choices])
    for node, arcs_in in zip(nodes, entering, strict=True):
        # With no way in, the one rank is -1, and `_enter` fails.
        rank = network.code[node + IN] = network.variable(Domain.between(-(not arcs_in), len(arcs_in) - 1))
        network.watch(network.post(_enter, (node,), joined(arcs_in), cost=32), [OffsetView(rank)], FIXED)
    return layout


def _choices(
    network: ConstraintNetwork, item: flat.Linear, heads: dict[int, int]
) -> tuple[int, list[tuple[int, int]]]:
    """The item's variable, and in ascending order those of its values that lead somewhere, with the node."""
    [(variable, weight)] = network.terms(item) or [(ONE, 1)]
    offset = item.offset - (not item.terms)
    domain = network.domains[variable]
    return variable, sorted(
        ((code - offset) // weight, head)
        for code, head in heads.items()
        if (code - offset) % weight == 0 and (code - offset) // weight in domain
    )


def _leave(store: DomainStore, at: int) -> None:
    """Tell other nodes which arcs from this one are ruled out, and join two chains once one arc is left."""
    code = store.code
    node = code[code[at]]
    gap = store.lo(node + OUT)
    store.work += code[node + ARCS_END] - code[node + ARCS]
    for arc in range(code[node + ARCS], code[node + ARCS_END], ARC):
        value = code[arc + VALUE]
        entry = code[arc + HEAD] + IN
        if not store.contains(node + OUT, value):
            if store.contains(entry, code[arc + RANK]):
                store.remove(entry, code[arc + RANK])
            continue
        if gap < value and store.least_from(node + OUT, gap) < value:
            store.cut(node + OUT, gap, value - 1)
        gap = value + 1
        if store.size(node + OUT) == 1 and not store.cells[code[node + STATE] + FOLLOWER]:
            store.restrict(entry, code[arc + RANK], code[arc + RANK])
            if not store.failed:
                _join(store, node, code[arc + HEAD], code[code[at] + 1])
    store.cut(node + OUT, gap, store.hi(node + OUT))


def _join(store: DomainStore, tail: int, head: int, unjoined: int) -> None:
    code = store.code
    cells = store.cells
    first = cells[code[tail + STATE] + FIRST]
    last = cells[code[head + STATE] + LAST]
    store.set(code[tail + STATE] + FOLLOWER, head)
    store.set(code[first + STATE] + LAST, last)
    store.set(code[last + STATE] + FIRST, first)
    store.set(unjoined, cells[unjoined] - 1)
    if first == head and cells[unjoined]:
        store.fail()
    elif cells[unjoined] > 1:
        for arc in range(code[last + ARCS], code[last + ARCS_END], ARC):
            if code[arc + HEAD] == first:
                store.remove(last + OUT, code[arc + VALUE])


def _enter(store: DomainStore, at: int) -> None:
    """Once the arc into a node is known, its tail takes it and the other tails give it up."""
    code = store.code
    entry = code[code[at]] + IN
    if store.size(entry) > 1:
        return
    if store.lo(entry) < 0:
        store.fail()
    chosen = code[at + 1] + 2 * store.lo(entry)
    for arc in range(code[at + 1], code[at + 2], 2):
        if arc == chosen:
            store.restrict(code[arc] + OUT, code[arc + 1], code[arc + 1])
        else:
            store.remove(code[arc] + OUT, code[arc + 1])
