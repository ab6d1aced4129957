"""A solution that visits places in turn: a path over a board, or routes on a map or round a ring."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from math import cos, pi, sin
from typing import NamedTuple

from srch.problem.evaluator import Program
from srch.problem.expr import Var, postorder, variables_of
from srch.problem.globals.routes import Routes
from srch.problem.globals.subcircuit import Subcircuit
from srch.problem.globals.tours import Tour
from srch.problem.problem import ConstraintProblem, Declaration
from srch.problem.rewrite import terms_of
from srch.problem.values import Value
from srch.views.page.boards import as_squares
from srch.views.page.film import Data, Look, Tape, film, sample, sampling_note, swatch, text_of
from srch.views.page.graphs import graph_picture, places_of
from srch.views.page.grids import SquareGrid
from srch.views.page.meaning import Meaning, Shown, joined

_LARGEST_RING = 300
_LARGEST_MAP = 5000
# A board numbered 1..n is a tour only if its moves have few shapes: a king has two, and a magic square more.
_MOST_LEAPS = 2

Route = list[Value]  # its stops in order; a closed one ends where it began
Lengths = Mapping[tuple[Value, Value], int | Decimal]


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
    lengths: Lengths = {}
    for array in _successor_arrays(problem):
        if routes := _routes(array.value(codes), firsts, meaning):
            lengths = _lengths(problem, codes, array, routes, meaning)
            break
    else:
        if not numbered or len(set(map(_leap, numbered, numbered[1:]))) > _MOST_LEAPS:
            return None
        routes = [numbered]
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


def _successor_arrays(problem: ConstraintProblem) -> list[Declaration]:
    """The arrays that a condition such as `circuit` joins, and those that lead from square to square."""
    nodes = postorder(condition.expr for condition in problem.constraints)
    joined = set(variables_of(node for node in nodes if isinstance(node, Tour | Routes | Subcircuit)))
    return [
        array
        for array in problem.declarations
        if array.keys and not array.whole
        if not joined.isdisjoint(array.cells)
        or (SquareGrid.around(array.keys) and array.decode(array.cells[0].lo) in array.keys)
    ]


def _routes(after: dict[Value, Value], firsts: list[Value], meaning: Meaning) -> list[Route]:
    """One tour or path, or routes from a depot: a successor that is no index, or nodes that share a place."""
    indexes, after = after.keys(), {stop: to for stop, to in after.items() if to != stop}
    targets = set(after.values())
    starts = [stop for stop in after if stop not in targets]
    routes = []
    for start in (
        starts
        or [stop for stop in (*firsts, *after) if not isinstance(stop, list | dict) and stop in after][:1]
    ):
        routes.append(route := [start])
        while route[-1] in after:
            route.append(after.pop(route[-1]))
    ends = {route[-1] for route in routes}
    if after or len(ends) != 1:
        return []
    if (last := ends.pop()) not in indexes:
        return [[last, *route] for route in routes]
    if len(routes) > 1:
        return []
    return _between_depots(routes[0], meaning) if routes[0][0] == last else routes


def _between_depots(circuit: Route, meaning: Meaning) -> list[Route]:
    """A circuit that passes its first place again, at a copy of its depot, has a route for each van."""
    home = meaning.places.get(circuit[0])
    cuts = [at for at, stop in enumerate(circuit) if home and meaning.places.get(stop) == home]
    return [circuit[a : b + 1] for a, b in pairwise(cuts) if b - a > 1] or [circuit]


def _lengths(
    problem: ConstraintProblem,
    codes: Sequence[int],
    array: Declaration,
    routes: list[Route],
    meaning: Meaning,
) -> Lengths:
    """Of each leg: as the model gives them, or else the objective's own terms, if they add up to it."""
    legs = [pair for route in routes for pair in pairwise(route)]
    given = {(b, a): length for (a, b), length in (meaning.edges or {}).items()} | dict(meaning.edges or {})
    if all(isinstance(given.get(leg), int | Decimal) for leg in legs):
        return given
    if not problem.objective:
        return {}
    cells = dict(zip(array.keys or (), array.cells, strict=True))
    terms = terms_of(problem.objective.expr)
    own: dict[Var | None, list[tuple[int, Program]]] = {}
    for term, weight in terms.items():
        own.setdefault(term.sole, []).append((weight, Program([term], [term.sole] if term.sole else None)))

    def length(tail: Value, head: Value) -> int:
        if tail not in cells:  # a depot has no successor of its own, so try the way back
            return length(head, tail)
        cell = cells[tail]
        code = codes[cell.index]
        if array.decode(code) != head:
            code = next((each for each in cell.domain if array.decode(each) == head), code)
        return sum(weight * term([code])[0] for weight, term in own.get(cell, ()))

    units = {leg: length(*leg) for leg in legs}
    adds_up = sum(map(units.__getitem__, legs)) == Program([problem.objective.expr])(codes)[0]
    return {leg: problem.amount(each) for leg, each in units.items()} if adds_up else {}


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
