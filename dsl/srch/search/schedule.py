"""What a schedule of searches is made of. `auto.py` has the one in use."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from srch.problem.problem import Estimate
from srch.search.searchers.searcher import Searcher
from srch.search.solver_run import SolverRun

# The heuristics of rows, beside those of the table of heuristics.
DECLARED = "the model's heuristic"
GUIDE = "the model's guide"
UNMET = "the goal's unmet parts"

Searchers = Callable[[str], type[Searcher]]  # gives the class of a solver


class ScheduleRow(NamedTuple):
    solver: str  # its name in the table of solvers
    heuristic: str
    share: float  # of a round's work
    later_share: float = 0  # once there is a plan, if it is no optimal search but may find a better one
    when: Callable[[SolverRun], bool] = lambda _: True  # asked only once the row is due
    least_work: int = 0  # it is not worth starting if its heuristic is upgraded sooner
    setup: int = 0  # the work of starting an attempt or a rival, which must be spent on the others first
    races: bool = False  # whether it shares the leader's work, if that races too
    gives_up: Callable[[Searcher], bool] = lambda _: False


class Schedule(NamedTuple):
    searchers: Searchers
    formulas: Mapping[str, Estimate]  # the model's own heuristic or guide, by its name in the rows
    attempts: Sequence[ScheduleRow] = ()
    satisficing: Sequence[ScheduleRow] = ()
    optimal: Sequence[ScheduleRow] = ()
