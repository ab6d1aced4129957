"""What the python-constraint adapter sends to its child process."""

from typing import NamedTuple

from srch.constraints.updates import SearchMode
from srch.problem.expr import Expr, Var


class Request(NamedTuple):
    """Its nodes are copies, unknown to `srch.problem.build`: the child reads them and builds none."""

    nodes: list[Expr]  # each after its arguments, so that pickling does not recurse
    variables: list[Var]  # a solution has a value for each
    conditions: list[Expr]
    objective: Expr  # to minimize
    most: int  # that the objective may be
    mode: SearchMode
