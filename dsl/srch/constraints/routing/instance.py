"""A fleet and an objective in PyVRP's terms.

This may leave out what the model says, or only come near it, since every answer is checked against the model.
"""

from collections import Counter
from collections.abc import Callable
from itertools import chain

from srch.constraints.adapter import Unfit
from srch.constraints.lowering.cases import Cases
from srch.constraints.routing.dimensions import Dimension
from srch.constraints.routing.fleet import Fleet, Van
from srch.constraints.routing.network import Arc
from srch.constraints.routing.request import Legs, Load, Request, Timetable
from srch.problem.expr import Expr, Var
from srch.problem.rewrite import substitute

_LARGEST = 2**40  # PyVRP adds such numbers up, and multiplies them by penalties, in 64 bits
_FINEST = 1000  # it rounds penalties to whole units, so small costs are scaled up to about this


def request_for(fleet: Fleet, objective: Expr) -> Request:
    """Raises Unfit if the numbers are too large."""
    timetable = _timetable(fleet, fleet.time) if fleet.time else None
    costs, forbidden = _costs(fleet, _prices(fleet, objective))
    loads = [Load(demands, [min(each, sum(demands)) for each in rooms]) for demands, rooms in fleet.loads]
    if (
        max(forbidden, timetable.horizon if timetable else 0, *(sum(each.demands) for each in loads))
        > _LARGEST
    ):
        raise Unfit("The model's numbers are too large for PyVRP.", "Use smaller units.")
    return Request(costs, forbidden, loads, timetable, fleet.most)


def _legs(
    fleet: Fleet,
    between: Callable[[Arc], int],
    out: Callable[[Van, int], int],
    back: Callable[[Van, int], int],
) -> Legs:
    stops, rows = fleet.stops, []
    for tail in stops:
        fleet.network.check()
        rows.append([0 if tail == head else between((tail, head)) for head in stops])
    outs, backs = (
        {van: [leg(van, stop) for stop in stops] for van in set(fleet.vans)} for leg in (out, back)
    )
    return Legs(rows, [outs[van] for van in fleet.vans], [backs[van] for van in fleet.vans])


def _prices(fleet: Fleet, objective: Expr) -> Counter[Arc]:
    """What each arc adds to the objective, also by way of a variable that the arc bounds from below."""
    network = fleet.network
    forms = Cases().lower_bounds(network.with_firsts(*substitute([objective], network.computed)))
    prices, rest = fleet.on_arcs(forms[0][1] if len(forms) == 1 else ())
    weights = {term: weight for weight, term in rest if isinstance(term, Var)}
    carried = {each.variable(node) for each in fleet.growing for node in network.nodes}
    for arc, found in network.on_arc.items() if weights.keys() - carried else ():
        for greater, lesser, gap in found:
            if lesser is None and greater not in carried and greater and weights.get(greater, 0) > 0:
                prices[arc] += weights[greater] * gap
    is_unread = len(forms) != 1 or any(term.lo < term.hi for _, term in rest)
    if is_unread and fleet.time and not any(prices[arc] for arc in fleet.inner_arcs):
        # The objective is likely to be about time, as the return of the last van is.
        prices.update({arc: max(0, fleet.time.growth(arc)) for arc in network.arcs})
    return prices


def _costs(fleet: Fleet, prices: Counter[Arc]) -> tuple[Legs, int]:
    """Each stop is entered once, so the arcs into stops may all be made dearer until none is negative."""
    arcs = fleet.network.arcs
    known = [prices[arc] for arc in arcs]
    lowest, spread = min(known, default=0), max(known, default=0) - min(known, default=0)
    scale = max(1, _FINEST // max(1, spread))
    any_answer = (len(fleet.stops) + min(len(fleet.stops), len(fleet.vans))) * max(1, spread) * scale

    def gain_from_use(van: Van) -> int:
        """An idle van costs PyVRP nothing, so one that is used saves what the model charges for that."""
        idle = van.start, van.end
        if fleet.fewest == fleet.most > 1 or (
            van.start != van.end and idle not in arcs and len(fleet.vans) > 1
        ):
            return any_answer
        return (prices[idle] - lowest) * scale if idle in arcs else -lowest * scale

    gains = {van: gain_from_use(van) for van in set(fleet.vans)}
    lift = max(0, *gains.values())
    forbidden = 2 * (any_answer + lift - min(0, *gains.values()))

    def cost(arc: Arc, extra: int) -> int:
        return (prices[arc] - lowest) * scale + extra if arc in arcs else forbidden + lift

    legs = _legs(
        fleet,
        lambda arc: cost(arc, lift),
        lambda van, stop: cost((van.start, stop), lift - gains[van]),
        lambda van, stop: cost((stop, van.end), 0),
    )
    return legs, forbidden


def _timetable(fleet: Fleet, time: Dimension) -> Timetable:
    """A depot's own hours are folded into the legs from it and back to it."""
    network, timed = fleet.network, [stop for stop in fleet.stops if time.variable(stop)]
    entering: dict[int, list[Arc]] = {stop: [] for stop in fleet.stops}
    for arc in network.arcs:
        entering.get(arc[1], []).append(arc)
    windows = {}
    for stop, arcs in entering.items():
        network.check()
        if stop in timed:
            arrivals = list(map(time.at_head, arcs)) or [time.earliest(stop)]
            windows[stop] = min(arrivals), time.latest(stop) if stop in time.arrival else max(arrivals)
        else:  # its time is a constant, which shows only in the bounds on its neighbours
            before = [time.at_tail(arc) for arc in arcs if arc[0] in timed]
            fixed = max(before, default=min(map(time.earliest, timed), default=0))
            windows[stop] = fixed, fixed
    shift = {stop: 0 if stop in timed else windows[stop][0] for stop in fleet.stops}
    origin = min(early for early, _ in windows.values())
    latest = max(chain.from_iterable(windows.values()))
    horizon = min(latest - origin, _LARGEST)

    def between(arc: Arc) -> int:
        return min(horizon + 1, max(0, time.growth(arc) + shift[arc[1]] - shift[arc[0]]))

    def out(van: Van, stop: int) -> int:
        return max(0, time.at_head((van.start, stop)) + shift[stop] - origin)

    def back(van: Van, stop: int) -> int:
        return max(0, horizon + origin - fleet.limit_on_return(time, van, stop) - shift[stop])

    shifted = [(early - origin, min(horizon, max(early, late) - origin)) for early, late in windows.values()]
    return Timetable(_legs(fleet, between, out, back), shifted, horizon)
