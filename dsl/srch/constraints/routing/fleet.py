"""The stops and the vans of a network, what each van can carry, and how many may be used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from srch.constraints.lowering.cases import Cases, least
from srch.constraints.lowering.packing import packings
from srch.constraints.routing.dimensions import Dimension, dimensions_of
from srch.constraints.routing.network import Arc, Difference, Network, differences, network_of
from srch.constraints.routing.request import Load, Route
from srch.problem import build
from srch.problem.expr import Expr, In, Var, variables_of
from srch.problem.globals.routes import DEPOT
from srch.problem.rewrite import results_by_value


class Van(NamedTuple):
    start: int  # the node that it leaves from
    end: int  # and the one that it comes back to
    label: int | None = None  # the value that the model gives to the stops on its route, as `van[stop]`


class Fleet:
    def __init__(self, network: Network) -> None:
        self.network = network
        dimensions = dimensions_of(network)
        self.growing = [each for each in dimensions if any(each.gains.values())]
        # A quantity that is the same all along a route says which van serves a stop.
        labels = (each for each in dimensions if each.sign > 0 and not any(each.gains.values()))
        self.labels = next(labels, None)
        self.vans = [Van(DEPOT, DEPOT)] * (len(network.nodes) - 1)
        self.joins: list[Arc] = []  # from the end of each route to the start of the next
        if not network.has_depot:
            self._find_vans(dimensions)
        depots = {node for van in self.vans for node in (van.start, van.end)}
        self.stops = [node for node in network.nodes if node not in depots]
        self.numbers = {stop: at for at, stop in enumerate(self.stops)}
        self.inner_arcs = [arc for arc in network.arcs if depots.isdisjoint(arc)]
        self.fewest, self.most = 0, len(self.vans)  # of the routes that have a stop
        for condition in network.totals:
            self._read_limit(condition)
        self._by_label: dict[tuple[Var, int], list[Difference]] = defaultdict(list)
        self.loads: list[Load] = []
        self.time: Dimension | None = None  # the first dimension that is no load; PyVRP has room for only one
        # The total demand of each load, and the most that any route can carry. Unlike the vans' labels and
        # their own capacities, which are partly guesses, these follow from the model.
        self._totals = [found[1:] for each in self.growing if (found := self._as_load(each))]
        if self.labels and self.stops:
            self._read_labels(self.labels)
        for dimension in self.growing:
            if found := self._as_load(dimension):
                self.loads.append(found[0])
            else:
                self.time = self.time or dimension

    def _find_vans(self, dimensions: list[Dimension]) -> None:
        """A circuit has a copy of the depot for each van, or one to start from and one to end at."""
        network = self.network
        tied = {node for each in dimensions for node in each.arrival}
        pairs = [pair for pair in network.reserved.items() if dimensions and tied.isdisjoint(pair[0])]
        starts, ends = (sorted({node for pair in pairs for node in pair[side]}) for side in (0, 1))
        restarts = {node for each in dimensions for node in each.restarts(by_departure=False)}
        if not (ends and restarts <= {*starts, *ends} and set(starts).isdisjoint(ends)):
            restarts = restarts or {node for each in dimensions for node in each.restarts(by_departure=True)}
            # The last node closes a path, and does as well as any in a circuit.
            starts, ends = sorted(restarts) or [network.nodes[-1]], []
        self.vans = []
        for start, following in pairwise([*starts, starts[0]]):
            end = next((node for node in ends if (node, following) in network.arcs), following)
            if end != following:
                ends.remove(end)
                self.joins.append((end, following))
            self.vans.append(Van(start, end))

    def _read_limit(self, condition: Expr) -> None:
        """Narrow the number of routes, if the condition counts them."""
        for offset, terms in Cases().inequalities(condition):
            if len(terms) < min(len(self.stops), len(self.vans)):
                continue
            amounts, rest = self.on_arcs(terms)
            starts, ends = {van.start for van in self.vans}, {van.end for van in self.vans}
            kinds: dict[tuple[bool, bool] | None, set[int]] = defaultdict(set)  # None for the joins
            for tail, head in self.network.arcs:
                is_join = tail in ends and tail not in starts
                kinds[None if is_join else (tail in starts, head in ends)].add(amounts.get((tail, head), 0))
            if all(len(each) == 1 for each in kinds.values()):
                inner, back, out, idle = (sum(kinds[a, b]) for a in (False, True) for b in (False, True))
                base = least((offset, rest)) + sum(kinds[None]) * len(self.joins)
                allowed = [
                    used
                    for used in range(self.fewest, self.most + 1)
                    if base + inner * (len(self.stops) - used) + (out + back - idle) * used
                    <= -idle * len(self.vans)
                ]
                self.fewest, self.most = min(allowed, default=0), max(allowed, default=0)

    def on_arcs(self, terms: Iterable[tuple[int, Expr]]) -> tuple[Counter[Arc], tuple[tuple[int, Expr], ...]]:
        """A sum of (weight, term) pairs as an amount for each arc, and the terms that are left."""
        amounts, rest = Counter[Arc](), []
        for weight, term in terms:
            self.network.check()
            if term.sole is None or (arcs := self.network.choices.get(term.sole)) is None:
                rest.append((weight, term))
            elif term.sole.index < 0:  # the variable of an arc out of the depot
                unused, used = results_by_value(term, (0, 1)).values()
                amounts[arcs[1]] += weight * (used - unused)
                rest.append((weight * unused, build.ONE))
            elif isinstance(term, In) and term.args[0] is term.sole and term.domain.size <= len(arcs):
                amounts.update({arcs[value]: weight for value in term.domain if value in arcs})
            else:
                amounts.update({arcs[at]: weight * each for at, each in results_by_value(term, arcs).items()})
        return amounts, tuple(rest)

    def _read_labels(self, labels: Dimension) -> None:
        """Give each van its label, and read the conditions on the stops that have one label."""
        network, variables = self.network, [labels.variable(stop) for stop in self.stops]
        if network.has_depot:
            values = {value for var in variables if var for value in islice(var.domain, len(self.stops))}
            self.vans = [Van(DEPOT, DEPOT, value) for value in sorted(values)]
        else:
            # The model may tie a route's label to its start, or to its end.
            by_start = [min(labels.at_head((van.start, stop)) for stop in self.stops) for van in self.vans]
            by_end = [max(labels.at_tail((stop, van.end)) for stop in self.stops) for van in self.vans]
            own = by_start if len(set(by_start)) >= len(set(by_end)) else by_end
            self.vans = [van._replace(label=label) for van, label in zip(self.vans, own, strict=True)]
        values = {van.label for van in self.vans if van.label is not None}
        for packing in packings(network.apart, network.check):
            demands = [packing.weights.get(var, 0) if var else 0 for var in variables]
            rooms = {value: each.room for value, each in packing.bins.items()}
            self.loads.append(Load(demands, [rooms.get(van.label or 0, sum(demands)) for van in self.vans]))
        labelled = set(variables)
        for condition in network.apart:
            read = [var for var in variables_of([condition]) if var in labelled]
            if len(read) == 1:
                cases = Cases(read[0], [value for value in values if value in read[0].domain])
                for value in cases:
                    self._by_label[read[0], value] += differences(cases.inequalities(condition)) or ()

    def limit_on_return(self, dimension: Dimension, van: Van, stop: int) -> int:
        """The greatest value at a stop after which the van goes back."""
        given = self.network.on_arc.get((stop, van.end), [])
        if self.labels and (label := self.labels.variable(stop)) and van.label is not None:
            given = given + self._by_label.get((label, van.label), [])
        return dimension.latest(stop, given)

    def _as_load(self, dimension: Dimension) -> tuple[Load, int, int] | None:
        """The dimension as a load, if only the sum of a route's demands matters, and not their order.

        Take the least value at each stop where it is first on a route, and the greatest where it is last. For
        a load, the gap between the two is the capacity less the stop's demand. The total demand and that
        capacity come with the load.
        """
        if not self.inner_arcs:
            return None
        kinds, stops = list(dict.fromkeys(self.vans)), self.stops
        lows = {van: [dimension.at_head((van.start, stop)) for stop in stops] for van in kinds}
        highs = {van: [self.limit_on_return(dimension, van, stop) for stop in stops] for van in kinds}
        low = dict(zip(stops, map(min, zip(*lows.values(), strict=True)), strict=True))
        high = dict(zip(stops, map(max, zip(*highs.values(), strict=True)), strict=True))
        found = {dimension.growth(arc) - low[arc[1]] + high[arc[0]] for arc in self.inner_arcs}
        if len(found) != 1:
            return None
        capacity = found.pop()
        demands = [capacity - high[stop] + low[stop] for stop in stops]
        capacities = {
            van: capacity
            - min(own - low[stop] for stop, own in zip(stops, lows[van], strict=True))
            - min(high[stop] - own for stop, own in zip(stops, highs[van], strict=True))
            for van in kinds
        }
        load = Load(demands, [max(0, capacities[van]) for van in self.vans])
        return (load, sum(demands), capacity) if min(demands) >= 0 else None

    @property
    def is_plain(self) -> bool:
        """Whether there are no loads and no times, as in a travelling salesman's tour."""
        return not (self.growing or self.loads)

    def overload(self) -> str | None:
        """Why the vans cannot carry what the stops need, if they cannot."""
        for total, capacity in self._totals:
            if self.most and total > self.most * capacity:
                vans = f"{self.most:,} vans of {capacity:,} carry" if self.most > 1 else "one van carries"
                need = f"The {len(self.stops):,} stops need {total:,} in all"
                return f"{need}, and {vans} at most {self.most * capacity:,}."
        return None

    def implied(self) -> Expr:
        """That there are routes enough for the loads, which a solver that reasons on arcs is slow to see."""
        needed = max((-(-total // capacity) for total, capacity in self._totals if capacity > 0), default=0)
        ends, network = {van.end for van in self.vans}, self.network
        lasts = sorted(arc for arc in network.arcs if arc[1] in ends and arc[0] in self.numbers)
        chosen = map(network.chosen_by.get, lasts)
        used = [build.between(each[0], each[1], each[1]) if each else build.TRUE for each in chosen]
        return build.at_most(build.const(needed), build.total(used))

    def arcs(self, routes: Sequence[Route]) -> Iterator[Arc]:
        """All the arcs that some routes use. A van that stays at home goes straight to its end."""
        stops_of = dict(routes)
        for at, van in enumerate(self.vans):
            if at in stops_of or not self.network.has_depot:
                yield from pairwise(
                    [van.start, *(self.stops[each] for each in stops_of.get(at, ())), van.end]
                )
        yield from self.joins

    def routes(self, arcs: Sequence[Arc]) -> list[Route]:
        """The reverse of `arcs`, or nothing unless they make routes through all the stops."""
        number = self.numbers
        after = {tail: head for tail, head in arcs if tail in number}
        entered = set(after.values())
        if self.network.has_depot:
            firsts: list[int | None] = [stop for stop in self.stops if stop not in entered]
        else:
            firsts = [dict(arcs).get(van.start) for van in self.vans]
        routes = []
        for van, node in enumerate(firsts[: len(self.vans)]):
            stops = []
            while node in after:
                stops.append(number[node])
                node = after.pop(node)
            routes += [(van, stops)] if stops else []
        return list(routes) if sum(len(stops) for _, stops in routes) == len(number) else []


def fleet_of(conditions: Sequence[Expr], objective: Expr, check: Callable[[], None]) -> Fleet | None:
    """None unless the conditions, which have no And, make a routing problem with a choice of routes."""
    network = network_of(conditions, objective, check)
    fleet = Fleet(network) if network else None
    return fleet if fleet and fleet.stops and fleet.vans else None
