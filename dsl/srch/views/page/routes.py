"""The routes that an array of successors makes in a solution: their stops, lengths and places."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from math import dist, sqrt
from typing import NamedTuple

from srch.problem.declarations import Declaration
from srch.problem.evaluator import Program
from srch.problem.expr import Var, postorder, variables_of
from srch.problem.globals.routes import Routes
from srch.problem.globals.subcircuit import Subcircuit
from srch.problem.globals.tours import Tour
from srch.problem.problem import ConstraintProblem
from srch.problem.rewrite import terms_of
from srch.problem.values import Value
from srch.views.page.grids import SquareGrid
from srch.views.page.meaning import Meaning

_MOST_DISTORTION = 0.1  # of a map that is worked out from lengths, over all its legs

Route = list[Value]  # its stops in order; a closed one ends where it began
Lengths = Mapping[tuple[Value, Value], int | Decimal]
Places = Mapping[Value, tuple[float, float]]
Measure = Callable[[Value, Value], int]


class RouteMap(NamedTuple):
    routes: list[Route]
    lengths: Lengths  # of every leg, or of none
    places: Places  # of every stop, or of none


def route_map(
    problem: ConstraintProblem, codes: Sequence[int], firsts: list[Value], meaning: Meaning
) -> RouteMap | None:
    """A circuit starts at one of `firsts`, if it can."""
    for array in _successor_arrays(problem):
        if routes := _routes(array.value(codes), firsts):
            break
    else:
        return None
    stops = list(dict.fromkeys(stop for route in routes for stop in route))
    legs = [pair for route in routes for pair in pairwise(route)]
    measure = _measure(problem, codes, array, legs)
    places = meaning.places if meaning.places.keys() >= set(stops) else {}
    if measure and not places and not SquareGrid.around(stops):
        places = _worked_out(stops, legs, measure)
    lengths = {(b, a): length for (a, b), length in (meaning.edges or {}).items()} | dict(meaning.edges or {})
    if not all(isinstance(lengths.get(leg), int | Decimal) for leg in legs):
        lengths = {leg: problem.amount(measure(*leg)) for leg in legs} if measure else {}
    if len(routes) == 1 and routes[0][0] == routes[0][-1]:
        routes = _between_depots(routes[0], array.keys or (), places)
    return RouteMap(routes, lengths, places)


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


def _routes(successors: dict[Value, Value], firsts: list[Value]) -> list[Route]:
    """One circuit or path, or several routes from a depot, which is a successor but no index."""
    after = {stop: to for stop, to in successors.items() if to != stop}
    targets = set(after.values())
    named = [stop for stop in firsts if not isinstance(stop, list | dict) and stop in after]
    routes = [[stop] for stop in after if stop not in targets] or [[stop] for stop in [*named, *after][:1]]
    for route in routes:
        while route[-1] in after:
            route.append(after.pop(route[-1]))
    if after or len({route[-1] for route in routes}) != 1:
        return []
    if (last := routes[0][-1]) not in successors:
        return [[last, *route] for route in routes]
    return routes if len(routes) == 1 else []


def _between_depots(circuit: Route, indexes: Sequence[Value], places: Places) -> list[Route]:
    """A route for each van, if others share the place of the first or last index, as a depot's copies do."""
    for depot in (indexes[0], indexes[-1]) if places.keys() >= set(indexes) else ():
        copies = {stop for stop in indexes if places[stop] == places[depot]}
        if 1 < len(copies) < len(indexes):
            start = next(at for at, stop in enumerate(circuit) if stop in copies)
            circuit = circuit[start:-1] + circuit[: start + 1]
            cuts = [at for at, stop in enumerate(circuit) if stop in copies]
            return [circuit[a : b + 1] for a, b in pairwise(cuts) if b - a > 1]
    return [circuit]


def _measure(
    problem: ConstraintProblem, codes: Sequence[int], array: Declaration, legs: list[tuple[Value, Value]]
) -> Measure | None:
    """What the objective charges for a leg, if the legs add up to all that it charges for the array."""
    cells, members = dict(zip(array.keys or (), array.cells, strict=True)), set(array.cells)
    charged, own = 0, dict[Var | None, list[tuple[int, Program]]]()
    for term, weight in terms_of(problem.objective.expr).items() if problem.objective else ():
        if members.issuperset(variables_of([term])):
            charged += weight * Program([term])(codes)[0]
            own.setdefault(term.sole, []).append((weight, Program([term], variables_of([term]))))
    code_of = {array.decode(code): code for domain in {cell.domain for cell in members} for code in domain}

    def measure(tail: Value, head: Value) -> int:
        if tail == head:
            return 0
        if tail not in cells:  # a depot has no successor of its own, so take the way back
            tail, head = head, tail
        return sum(weight * term([code_of.get(head, 0)])[0] for weight, term in own.get(cells[tail], ()))

    return measure if charged and sum(measure(*leg) for leg in legs) == charged else None


def _worked_out(stops: list[Value], legs: list[tuple[Value, Value]], measure: Measure) -> Places:
    """Places in the plane whose distances are the legs' lengths, if there are such (the FastMap method)."""
    points: dict[Value, list[float]] = {stop: [] for stop in stops}

    def unexplained(a: Value) -> dict[Value, float]:
        """The square of each stop's distance from one, less what the axes so far account for."""
        return {b: max(0, measure(a, b) ** 2 - dist(points[a], points[b]) ** 2) for b in stops}

    for _ in "xy":  # an axis runs between two stops that are far apart
        from_any = unexplained(stops[0])
        from_one = unexplained(max(stops, key=from_any.__getitem__))
        from_other = unexplained(other := max(stops, key=from_one.__getitem__))
        span = 2 * sqrt(from_one[other]) or 1
        for stop in stops:
            points[stop].append((from_one[stop] - from_other[stop]) / span)
    distortion = sum(abs(dist(points[a], points[b]) - measure(a, b)) for a, b in legs)
    is_flat = distortion <= _MOST_DISTORTION * sum(measure(*leg) for leg in legs)
    return {stop: (x, y) for stop, (x, y) in points.items()} if is_flat else {}
