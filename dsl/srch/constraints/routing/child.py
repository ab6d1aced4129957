"""The child process's side of the PyVRP adapter, and the only module that imports PyVRP."""

import threading
import warnings
from collections.abc import Sequence
from queue import SimpleQueue
from typing import Any

import numpy as np
import pyvrp
from pyvrp import search

from srch.constraints.routing.request import Legs, Order, Report, Request, Route
from srch.constraints.updates import UPDATE_SECONDS
from srch.system.channel import Channel

_PENALTY_RANGE = 1000  # how far the penalties may move from their first values, either way
_LARGEST_COST = 2**60


def serve(channel: Channel) -> None:
    warnings.simplefilter("ignore")  # PyVRP warns when it finds no answer
    searches: SimpleQueue[_Search] = SimpleQueue()

    def take_orders() -> None:
        while True:
            order = channel.receive()
            if isinstance(order, Request):
                searches.put(latest := _Search(order))
            else:
                latest.is_stopped |= order is Order.STOP
                latest.done.wait(None if latest.is_stopped else UPDATE_SECONDS)
                channel.send(latest.report())

    threading.Thread(target=take_orders, daemon=True).start()
    while True:
        searches.get().run()


class _Search(pyvrp.IteratedLocalSearchCallbacks):
    def __init__(self, request: Request) -> None:
        self.request = request
        self.done, self.is_stopped = threading.Event(), False
        self.iterations = self.improved_at = 0
        self.unsent: dict[str, pyvrp.Solution] = {}
        self.kinds = _kinds_of_van(request)

    def run(self) -> None:
        request = self.request
        data = _problem_data(request, self.kinds)
        chance = pyvrp.RandomNumberGenerator(seed=request.seed)
        moves = search.LocalSearch(
            data, chance, search.compute_neighbours(data), search.PerturbationManager()
        )
        for operator in search.OPERATORS:
            if operator.supports(data):
                moves.add_operator(operator(data))
        penalties = _penalties(request)
        start = self._solution(data, request.start) or pyvrp.Solution.make_random(data, chance)
        start = moves(start, penalties.max_cost_evaluator(), exhaustive=True)
        self.on_best(start)
        parameters = pyvrp.IteratedLocalSearchParams(callbacks=self)
        pyvrp.IteratedLocalSearch(data, penalties, moves, start, parameters).run(self._is_over, False)
        self.done.set()

    def _is_over(self, best_cost: float) -> bool:
        """A search that took long to find its best answer gets as long again to find a better one."""
        patience, waited = self.request.patience, self.iterations - self.improved_at
        return self.is_stopped or (patience is not None and waited > max(patience, self.improved_at))

    def on_best(self, best: pyvrp.Solution) -> None:
        if best.is_feasible():
            self.unsent["best"], self.improved_at = best, self.iterations

    def on_iteration(
        self, current: pyvrp.Solution, candidate: pyvrp.Solution, best: pyvrp.Solution, cost_evaluator: object
    ) -> None:
        self.iterations += 1
        if candidate.is_feasible():
            self.unsent["recent"] = candidate

    def report(self) -> Report:
        finished = self.done.is_set()
        best, recent = (self._routes(self.unsent.pop(name, None)) for name in ("best", "recent"))
        return Report(best, recent, self.iterations, finished)

    def _routes(self, solution: pyvrp.Solution | None) -> list[Route] | None:
        free = [iter(vans) for vans in self.kinds]
        if solution is None:
            return None
        return [
            (next(free[route.vehicle_type()]), [visit.idx for visit in route if visit.is_client()])
            for route in solution.routes()
        ]

    def _solution(self, data: pyvrp.ProblemData, routes: Sequence[Route]) -> pyvrp.Solution | None:
        kind = {van: at for at, vans in enumerate(self.kinds) for van in vans}
        if not routes or any(van not in kind for van, _ in routes):
            return None
        return pyvrp.Solution(data, [pyvrp.Route(data, list(stops), kind[van]) for van, stops in routes])


def _kinds_of_van(request: Request) -> list[list[int]]:
    """The vans that may be used, the largest first, with those that are alike together."""
    legs = [request.costs, *([request.timetable.durations] if request.timetable else [])]
    rooms = [[load.capacities[van] for load in request.loads] for van in range(len(request.costs.out))]
    kinds: dict[object, list[int]] = {}
    for van in sorted(range(len(rooms)), key=rooms.__getitem__, reverse=True)[: max(1, request.most_routes)]:
        own = [tuple(row[van]) for each in legs for row in (each.out, each.back)]
        kinds.setdefault((*rooms[van], *own), []).append(van)
    return list(kinds.values())


def _problem_data(request: Request, kinds: list[list[int]]) -> pyvrp.ProblemData:
    """Each kind of van has a depot of its own. Those are the first locations, and the stops follow."""
    depots, stops, timetable = len(kinds), range(len(request.costs.between)), request.timetable

    def matrix(legs: Legs) -> Any:
        amounts = np.zeros((depots + len(stops),) * 2, np.int64)
        amounts[depots:, depots:] = legs.between
        amounts[:depots, depots:] = [legs.out[vans[0]] for vans in kinds]
        amounts[depots:, :depots] = np.transpose([legs.back[vans[0]] for vans in kinds])
        return amounts

    def client(stop: int) -> pyvrp.Client:
        early, late = timetable.windows[stop] if timetable else (0, forever)
        demands = [load.demands[stop] for load in request.loads]
        return pyvrp.Client(depots + stop, demands, tw_early=early, tw_late=late)

    def vehicle_type(depot: int, vans: list[int]) -> pyvrp.VehicleType:
        capacities = [load.capacities[vans[0]] for load in request.loads]
        late = timetable.horizon if timetable else forever
        return pyvrp.VehicleType(len(vans), capacities, depot, depot, tw_late=late)

    costs, forever = matrix(request.costs), np.iinfo(np.int64).max
    return pyvrp.ProblemData(
        [pyvrp.Location(0, 0)] * len(costs),
        list(map(client, stops)),
        list(map(pyvrp.Depot, range(depots))),
        [vehicle_type(*each) for each in enumerate(kinds)],
        [costs],
        [matrix(timetable.durations) if timetable else np.zeros_like(costs)],
    )


def _penalties(request: Request) -> pyvrp.PenaltyManager:
    """PyVRP's own start high, whatever the model's units. These start at about the cost of an arc."""
    costs = np.array(request.costs.between + request.costs.out)
    usable = costs[(costs > 0) & (costs < request.forbidden)]
    arc = max(1.0, float(np.ptp(usable))) if usable.size else 1.0
    amounts = [float(np.mean(load.demands)) for load in request.loads]
    amounts.append(float(np.mean(request.timetable.durations.between)) if request.timetable else 1)
    first = [arc / max(1.0, amount) for amount in amounts]
    # The dearest penalty must outweigh any saving, but its product with all the excess must not overflow.
    excess = len(costs) * max(1.0, request.timetable.horizon if request.timetable else 0, *amounts)
    most = min(max(request.forbidden, _PENALTY_RANGE * max(first)), _LARGEST_COST / excess)
    parameters = pyvrp.PenaltyParams(min_penalty=min(most, *first) / _PENALTY_RANGE, max_penalty=most)
    return pyvrp.PenaltyManager((first[:-1], first[-1], 1), parameters)
