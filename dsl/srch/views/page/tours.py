"""A solution that visits places in turn: a path over a board, or a ring of named nodes."""

from collections.abc import Sequence
from itertools import pairwise

from srch.problem.expr import postorder, variables_of
from srch.problem.globals.tours import Tour
from srch.problem.problem import ConstraintProblem
from srch.problem.values import Value
from srch.views.page.boards import as_squares
from srch.views.page.film import Data, Look, Tape, film, sample, sampling_note, text_of
from srch.views.page.graphs import graph_picture
from srch.views.page.grids import SquareGrid

_LARGEST_RING = 300
# A board numbered 1..n is a tour only if its moves have few shapes: a king has two, and a magic square more.
_MOST_LEAPS = 2


def tour(problem: ConstraintProblem, codes: Sequence[int], shown: list[Value], room: int) -> Data | None:
    numbered = next(filter(None, map(_numbered, shown)), None)
    order = _successors(problem, codes)
    if order is None and numbered and len(set(map(_leap, numbered, numbered[1:]))) <= _MOST_LEAPS:
        order = numbered
    if not order:
        return None
    closed = len(order) > 1 and order[0] == order[-1]
    places = order[:-1] if closed else order
    starts = [numbered, *(value for value in shown if isinstance(value, list))]
    if first := next((each[0] for each in starts if each and each[0] in places), None):
        places = places[places.index(first) :] + places[: places.index(first)] if closed else places
    order = places + places[:1] * closed
    kept = sample(len(order), room)
    if (grid := SquareGrid.around(places)) and grid.size <= room * 4:
        picture = _on_board(grid, order, kept)
    elif len(places) <= _LARGEST_RING:
        picture = _ring(places, closed, kept)
    else:
        return None
    verbs = {0: "start at", len(places): "back to"}
    captions = [(f"{at + 1:,}", f"{verbs.get(at, 'go to')} {text_of(order[at])}", "") for at in kept]
    return film("Answer", captions, [picture], sampling_note(len(kept), len(order), "moves"), atEnd=True)


def _leap(a: Value, b: Value) -> tuple[int, ...]:
    return tuple(sorted((abs(a[0] - b[0]), abs(a[1] - b[1]))))


def _numbered(value: Value) -> list[Value] | None:
    """The squares of a board numbered 1..n or 0..n-1, in that order."""
    value = as_squares(value)
    if not isinstance(value, dict) or not SquareGrid.around(value):
        return None
    numbers = sorted((item, square) for square, item in value.items() if type(item) is int)
    counts = all(b - a == 1 for (a, _), (b, _) in pairwise(numbers))
    return (
        [square for _, square in numbers] if len(numbers) > 4 and counts and numbers[0][0] in (0, 1) else None
    )


def _successors(problem: ConstraintProblem, codes: Sequence[int]) -> list[Value] | None:
    """The places of an array that `circuit` or `path` joins; a circuit ends where it began."""
    nodes = postorder(condition.expr for condition in problem.constraints)
    joined = set(variables_of(node for node in nodes if isinstance(node, Tour)))
    for array in problem.declarations:
        if array.keys and (not joined.isdisjoint(array.cells) or SquareGrid.around(array.keys)):
            after = array.value(codes)
            targets = {to for place, to in after.items() if to != place}
            order = [next((place for place in after if place not in targets), array.keys[0])]
            while len(order) <= len(after) and order[-1] in after:
                order.append(after[order[-1]])
            if len(after) > 1 and set(order) == after.keys():
                return order if order[-1] == order[0] else order[:-1]
    return None


def _on_board(grid: SquareGrid, order: list[Value], kept: Sequence[int]) -> Data:
    tape = Tape()
    for done, upto in pairwise([-1, *kept]):
        visited = [
            at for at in range(done + 1, upto + 1) if grid.has_text and (not at or order[at] != order[0])
        ]
        tape.cut((grid.cell(order[at]), Look("stop", str(at + 1))) for at in visited)
    route = list(map(grid.cell, order))
    return grid.picture(tape, order, route=route, reach=[at + 1 for at in kept], chequered=True, token=True)


def _ring(places: list[Value], closed: bool, kept: Sequence[int]) -> Data:
    count = len(places)
    edges = [(at, (at + 1) % count, "", False) for at in range(count - (not closed))]
    nodes, lines = Tape(), Tape()
    for done, upto in pairwise([0, *kept]):
        visited = [(at, Look("route")) for at in range(done, upto)]
        nodes.cut([*visited, (upto % count, Look("current"))])
        lines.cut(visited)
    return graph_picture(list(map(text_of, places)), edges, nodes, lines, ring=True)
