"""Functions of a graph that is given by its edges."""

import decimal
from heapq import heappop, heappush

from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.collections import entries
from srch.ground.lookup import require_kind
from srch.ground.sequences import as_set, constants, elements, items_of
from srch.ground.symbolic import (
    LIST,
    NUMBER,
    SET,
    Codebook,
    Item,
    Term,
    brief,
    describe,
    is_constant,
    kind_of,
)
from srch.problem import build
from srch.problem.expr import Expr
from srch.problem.globals import connection
from srch.problem.values import Value

_EDGES = "Give pairs, as in `{(a, b) for a in near for b in near[a]}`, or a dict `{(a, b): length}`."


def connected(site: Site, nodes: Value, edges: Value) -> Value:
    present = _presence(site, items_of(site, nodes), "node", "(p for p in Cell if on[p])")
    book, links = Codebook(present), []
    for guard, edge in items_of(site, edges):
        kind = kind_of(edge)
        ends = elements(site, edge) if isinstance(kind, tuple) or kind in (LIST, SET) else ()
        if len(ends) != 2:
            advice = "Give pairs, as in `[(a, b) for a in near for b in near[a]]`."
            raise site.error(f"An edge is a pair of nodes, not {describe(edge)}.", advice)
        for end in ends:
            require_kind(site, end, book.kinds)
        links.append((guard, tuple(ends)))
    joins = _presence(site, links, "edge", "((a, b) for (a, b) in Link if next[a] == b)")
    code = book.code
    known = {(code[a], code[b]): edge for (a, b), edge in joins.items() if a in code and b in code}
    expr = connection.connected(list(present.values()), known)
    conditions = {*present.values(), *joins.values()}
    return expr is build.TRUE if conditions <= {build.TRUE} else Term(expr, bool)


def _presence(site: Site, items: list[Item], noun: str, example: str) -> dict[Value, Expr]:
    """For each of some constants, the condition that it is there."""
    values = [value for _, value in items]
    if not is_constant(values):
        advice = f"List all that there could be, and filter them, as in `{example}`."
        raise site.error(f"Each {noun} of `connected` must be constant.", advice)
    guards: dict[Value, list[Expr]] = {value: [] for value in as_set(site, values, "`connected`")}
    for guard, value in items:
        guards[value].append(guard or build.TRUE)
    return {value: build.any_of(each) for value, each in guards.items()}


def distances(site: Site, edges: Value) -> Value:
    """Dijkstra's algorithm from each node."""
    pairs = constants(site, edges, "`distances`")
    lengths = constants(site, entries(site, edges)[1], "`distances`") if isinstance(edges, dict) else None
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise site.error(f"An edge is a pair (from, to), not {describe(pair)}.", _EDGES)
    book = Codebook(as_set(site, [end for pair in pairs for end in pair], "`distances`"))
    exits: list[list[tuple[int, Value]]] = [[] for _ in book.values]
    for (tail, head), length in zip(pairs, lengths or [1] * len(pairs), strict=True):
        if kind_of(length) != NUMBER or length < 0:
            cause = f"The length of {brief((tail, head))} is {describe(length)}, not a number of 0 or more."
            raise site.error(cause, "" if kind_of(length) == NUMBER else _EDGES)
        exits[book.code[tail]].append((book.code[head], length))

    found: dict[tuple[Value, Value], Value] = {}
    for start, origin in enumerate(book.values):
        with decimal.localcontext(numbers.EXACT):
            reached = _distances_from(start, exits)
        numbers.checked(site, max(reached.values()))
        site.check_size(len(reached), beside=len(found))
        found.update(((origin, book.values[node]), reached[node]) for node in sorted(reached))
    return found


def _distances_from(start: int, exits: list[list[tuple[int, Value]]]) -> dict[int, Value]:
    best: dict[int, Value] = {start: 0}
    queue = [(0, start)]
    while queue:
        distance, node = heappop(queue)
        if distance == best[node]:
            for head, length in exits[node]:
                if head not in best or distance + length < best[head]:
                    best[head] = distance + length
                    heappush(queue, (distance + length, head))
    return best
