"""What an adapter asks of its child process, and the updates that come back."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

UPDATE_SECONDS = 0.02  # between two reports


class SearchMode(Enum):
    BEST = "best"  # ever better solutions; with no objective, any one
    COUNT = "count"  # the first solution, and the number of all
    ALL = "all"


class Update(NamedTuple):
    """Where a search stands."""

    solutions: Sequence[Sequence[int]]  # not sent before
    found: int
    stats: dict[str, int]
    finished: bool = False  # it is the last update of its request
    bound: float | None = None  # on the library's objective
    failure: tuple[str, str] | None = None  # the library's status and words, if it finished without a proof
    core: Sequence[int] = ()  # of the literals that were assumed, some that no solution makes all true
