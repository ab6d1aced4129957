"""Functions of a graph that is given by its edges."""

import decimal
from heapq import heappop, heappush

from srch.ground import numbers
from srch.ground.context import Site
from srch.ground.functions.collections import entries
from srch.ground.sequences import as_set, constants
from srch.ground.symbolic import NUMBER, Codebook, brief, describe, kind_of
from srch.problem.values import Value

_EDGES = "Give pairs, as in `{(a, b) for a in near for b in near[a]}`, or a dict `{(a, b): length}`."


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
