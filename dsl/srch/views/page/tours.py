"""A solution that visits places in turn: a path over a board, or routes on a map or round a ring."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import cos, pi, sin
from typing import NamedTuple

from srch.problem.problem import ConstraintProblem
from srch.problem.values import Value
from srch.views.page.boards import as_squares
from srch.views.page.film import Data, Look, Tape, film, sample, sampling_note, swatch, text_of
from srch.views.page.graphs import graph_picture, places_of
from srch.views.page.grids import SquareGrid
from srch.views.page.meaning import Meaning, Shown, joined
from srch.views.page.routes import Lengths, Route, RouteMap, route_map

_LARGEST_RING = 300
_LARGEST_MAP = 5000
# A board numbered 1..n is a tour only if its moves have few shapes: a king has two, and a magic square more.
_MOST_LEAPS = 2


class _Leg(NamedTuple):
    route: int
    tail: Value
    head: Value


def tour(problem: ConstraintProblem, codes: Sequence[int], lines: list[Shown], room: int) -> Data | None:
    meaning = joined(lines)
    numbered = next(filter(None, (_numbered(line.value) for line in lines)), None)
    firsts = [
        each[0] for each in (numbered, *(line.value for line in lines)) if isinstance(each, list) and each
    ]
    found = route_map(problem, codes, firsts, meaning)
    if not found and (not numbered or len(set(map(_leap, numbered, numbered[1:]))) > _MOST_LEAPS):
        return None
    routes, lengths, places = found or RouteMap([numbered or []], {}, {})
    is_worked_out, meaning = bool(places) and places is not meaning.places, meaning._replace(places=places)
    legs = [_Leg(at, *pair) for at, route in enumerate(routes) for pair in pairwise(route)]
    kept, stops = sample(len(legs) + 1, room), list(dict.fromkeys(stop for route in routes for stop in route))
    grid = SquareGrid.around(stops) if len(routes) == 1 and not meaning.places else None
    if grid and grid.size <= room * 4:
        picture = _on_board(grid, routes[0], kept, meaning)
    elif len(stops) <= min(room, _LARGEST_MAP if meaning.places else _LARGEST_RING):
        picture = _on_map(stops, routes, legs, lengths, kept, meaning)
    else:
        return None
    captions = _captions(routes, legs, lengths, meaning)
    notes = sampling_note(len(kept), len(captions), "moves")
    notes += ["The map is worked out from the lengths, so it may be turned or mirrored."] * is_worked_out
    return film("Answer", [captions[at] for at in kept], [picture], notes, atEnd=True)


def _captions(
    routes: list[Route], legs: list[_Leg], lengths: Lengths, meaning: Meaning
) -> list[tuple[str, ...]]:
    captions: list[tuple[str, ...]] = [("1", f"start at {meaning.name(legs[0].tail)}", "")]
    totals = accumulate(lengths.get(leg[1:], 0) for leg in legs)
    for number, (leg, total) in enumerate(zip(legs, totals, strict=True), 2):
        route = routes[leg.route]
        is_back = leg.head == route[-1] and (len(routes) > 1 or route[0] == route[-1])
        words = (
            f"route {leg.route + 1}: " * (len(routes) > 1)
            + f"{'back' if is_back else 'go'} to {meaning.name(leg.head)}"
        )
        figures = (
            (text_of(total), f"{text_of(lengths[leg[1:]])} for this leg, {text_of(total)} so far")
            if lengths
            else ("",)
        )
        captions.append((f"{number:,}", words, *figures))
    return captions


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


def _on_board(grid: SquareGrid, order: Route, kept: Sequence[int], meaning: Meaning) -> Data:
    tape = Tape()
    for done, upto in pairwise([-1, *kept]):
        visited = [
            at for at in range(done + 1, upto + 1) if grid.has_text and (not at or order[at] != order[0])
        ]
        tape.cut((grid.cell(order[at]), Look("stop", str(at + 1))) for at in visited)
    route, reach = list(map(grid.cell, order)), [at + 1 for at in kept]
    return grid.picture(tape, order, meaning, route=route, reach=reach, chequered=True, token=True)


def _on_map(
    stops: list[Value],
    routes: list[Route],
    legs: list[_Leg],
    lengths: Lengths,
    kept: Sequence[int],
    meaning: Meaning,
) -> Data:
    depots = {end for route in routes for end in (route[0], route[-1])} if len(routes) > 1 else set()
    places = places_of(stops, meaning) or _ring(stops, depots)
    # The copies of a depot are drawn as one.
    first = {place: stop for stop, place in reversed([*zip(stops, places, strict=True)]) if stop in depots}
    node_of = {
        stop: first[place] if stop in depots else stop for stop, place in zip(stops, places, strict=True)
    }
    numbers = {node: at for at, node in enumerate(dict.fromkeys(node_of.values()))}
    ends = [(numbers[node_of[tail]], numbers[node_of[head]]) for _, tail, head in legs]
    labels = [text_of(lengths[leg[1:]]) if lengths else "" for leg in legs]
    looks = [Look("painted", tint=leg.route) if depots else Look("route") for leg in legs]
    nodes, lines = Tape(), Tape()
    for done, upto in pairwise([0, *kept]):
        nodes.update((ends[at][1], looks[at]) for at in range(max(0, done - 1), upto))
        nodes.update([(0, Look("floor" if depots else "route"))])
        nodes.cut([(ends[upto - 1][1] if upto else 0, Look("current"))])
        lines.cut((at, looks[at]) for at in range(done, upto))
    totals = [
        f": {text_of(sum(map(lengths.__getitem__, pairwise(route))))}" if lengths else "" for route in routes
    ]
    return graph_picture(
        list(map(meaning.name, numbers)),
        [(*pair, label, False) for pair, label in zip(ends, labels, strict=True)],
        nodes,
        lines,
        tags={0: "depot" if depots else "start"},
        places=[place for stop, place in zip(stops, places, strict=True) if stop in numbers],
        key=[(swatch("painted", at), f"route {at + 1}{total}") for at, total in enumerate(totals) if depots],
    )


def _ring(stops: list[Value], depots: set[Value]) -> list[tuple[float, float]]:
    """Places round a circle, with any depot at its centre."""
    outer = [stop for stop in stops if stop not in depots]
    angles = {stop: 2 * pi * at / len(outer) for at, stop in enumerate(outer)}
    return [(sin(angles[stop]), cos(angles[stop])) if stop in angles else (0.0, 0.0) for stop in stops]
