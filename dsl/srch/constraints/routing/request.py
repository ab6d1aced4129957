"""What the PyVRP adapter and its child process send each other. Stops are numbered from 0 here."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

Route = tuple[int, Sequence[int]]  # a van's position in the fleet, and its stops in order


class Legs(NamedTuple):
    """An amount for each leg of a route."""

    between: list[list[int]]  # from each stop to each stop
    out: list[list[int]]  # for each van, from its depot to each stop
    back: list[list[int]]  # for each van, from each stop to its depot


class Load(NamedTuple):
    demands: list[int]  # of each stop
    capacities: list[int]  # of each van


class Timetable(NamedTuple):
    """Vans leave at time 0 or later, and are back by the `horizon`. A leg's duration includes service."""

    durations: Legs
    windows: list[tuple[int, int]]  # of each stop
    horizon: int


class Request(NamedTuple):
    """No number in it is negative."""

    costs: Legs
    forbidden: int  # an arc that costs this much or more is not to be used
    loads: list[Load]
    timetable: Timetable | None
    most_routes: int
    seed: int = 0
    start: Sequence[Route] = ()
    patience: int | None = None  # the iterations without a better answer after which it stops


class Order(Enum):
    REPORT = "report"  # the search goes on meanwhile
    STOP = "stop"  # the report that follows is the last


class Report(NamedTuple):
    """Its routes meet the loads and the timetable, and have not been reported before."""

    best: Sequence[Route] | None
    recent: Sequence[Route] | None  # some that are nearly as good, in case the model rejects the best
    iterations: int
    finished: bool
