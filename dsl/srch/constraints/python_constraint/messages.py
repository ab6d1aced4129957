"""What the adapter and its child process say to each other."""

from enum import Enum
from typing import NamedTuple

from srch.problem.expr import Expr, Var


class Wanted(Enum):
    BEST = "best"  # ever better solutions
    COUNT = "count"  # the first solution, and the number of all
    ALL = "all"


class Request(NamedTuple):
    """Its nodes are copies, unknown to `srch.problem.build`: the child reads them and builds none."""

    nodes: list[Expr]  # each after its arguments, so that pickling does not recurse
    variables: list[Var]
    conditions: list[Expr]
    objective: Expr  # to minimize
    most: int  # that the objective may be
    wanted: Wanted


class News(NamedTuple):
    solutions: list[tuple[int, ...]]  # since the last news; a value for each of the request's variables
    found: int
    assignments: int
    finished: bool
