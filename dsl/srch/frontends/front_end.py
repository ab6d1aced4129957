"""What a front end gives: a Problem, and the means to speak of it in the author's own language."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from srch.data.parameters import Parameters
from srch.errors import UsageError
from srch.frontends.sources import Sources
from srch.problem.problem import Problem
from srch.system.budget import Budget

if TYPE_CHECKING:
    from srch.stepping.dialect import Dialect


class FrontEnd(ABC):
    """A model that has been read. No solver sees more of it than the `problem`."""

    def __init__(self, sources: Sources, params: Parameters, problem: Problem) -> None:
        self.sources = sources
        self.params = params
        self.problem = problem

    @abstractmethod
    def dialect(self) -> "Dialect":
        """How its steps are written and its lines are read again. Solving needs neither."""

    def with_params(self, changed: Parameters, budget: Budget) -> "FrontEnd":
        raise UsageError("Only a model in srch's language has parameters.")
